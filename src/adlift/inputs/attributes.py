"""Columns that describe users, as the slots of the arrays `numbers`, `labels` and `segments`."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from adlift.inputs import spellings
from adlift.inputs.columns import Column, Input
from adlift.inputs.readings import Reading
from adlift.settings.values import check_limit
from adlift.warehouse import Row

ARRAYS = {"number": "double", "label": "string", "segment": "string"}
MOST_UNBINNED_VALUES, BINS = 20, 5


@dataclass(frozen=True)
class Use:
    """One way in which a column is used: a row of adlift_stg_columns."""

    role: str
    name: str
    sql: str
    column: Column
    reading: Reading | None = None


def as_features(opened: Input, readings: list[Reading], item: Column | None = None) -> list[Use]:
    uses = []
    for reading in readings:
        column = reading.column
        if item and column.key == item.key:
            # An item is a name even where it looks like a number.
            uses.append(Use("label", column.name, opened.label(column), column))
        elif reading.kind == "label":
            check_limit(f'{opened.place}, feature "{column.name}"', "levels", reading.levels or 0)
            uses.append(Use("label", column.name, opened.level(column), column, reading))
        else:
            uses.append(Use("number", column.name, reading.number, column, reading))
            if reading.may_be_code:
                uses.append(
                    Use("label", f"{column.name} (as a label)", opened.level(column), column)
                )
    return uses


def as_segment(opened: Input, column: Column) -> Use:
    number = opened.sql.finite(f"try_cast({column.sql} as double)")
    edges = _bin_edges(opened, number) if _is_amount(opened, column) else []
    if not edges:
        return Use("segment", column.name, opened.level(column), column)
    shown = [np.format_float_positional(edge, 3, fractional=False, trim="-") for edge in edges]
    names = [f"under {shown[0]}", *(f"{low} to under {high}" for low, high in pairwise(shown))]
    cases = [
        f"when {number} < {edge} then '{name}'" for edge, name in zip(shown, names, strict=True)
    ]
    cases.append(f"when {number} is not null then '{shown[-1]} and over'")
    return Use("segment", column.name, f"case {' '.join(cases)} end", column)


def arrays(opened: Input, uses: list[Use]) -> str:
    """Three select items."""
    return ", ".join(
        f"{opened.sql.array((use.sql for use in uses if use.role == role), kind)} as {role}s"
        for role, kind in ARRAYS.items()
    )


def described(opened: Input, uses: list[Use], study_id: int | None = None) -> list[Row]:
    slots: dict[str, int] = {}
    rows = []
    for use in uses:
        slots[use.role] = slots.get(use.role, 0) + 1
        row = {"input": opened.place, "study_id": study_id, "role": use.role, "name": use.name}
        row |= {"slot": slots[use.role], "origin": use.column.origin, "stored_as": use.column.type}
        found = vars(use.reading) if use.reading else {}
        figures = {name: found.get(name) for name in ("levels", "rare_share")}
        if use.reading and use.reading.kind != "label":
            figures |= {"unreadable": use.reading.unreadable, "example": use.reading.example}
        default = "time" if use.role == "event_at" else "label"
        rows.append(row | figures | {"read_as": found.get("kind", default)})
    return rows


def _is_amount(opened: Input, column: Column) -> bool:
    """Digits that a table stores as text are names, as are those with leading zeros."""
    if column.type != "text" or not opened.csv:
        return column.type in ("integer", "single", "number", "decimal")
    (spelled,) = spellings.tally(opened, [column])
    return not spelled.without("whole", "plain", "unclear_point", "point", "missing").rows


def _bin_edges(opened: Input, number: str) -> list[float]:
    """About fifths of the rows, at three significant digits. None if the values are few."""
    size = f"power(10, floor(log10(nullif(abs({number}), 0))) - 2)"
    rows = opened.look(f"""
        select
            coalesce(round({number} / {size}) * {size}, 0) as rounded,
            count(*) as cells,
            count(distinct case when {number} = floor({number}) then {number} end) as whole_values
        from {opened.source} where {number} is not null group by 1 order by 1
    """)
    if sum(max(row["whole_values"], 1) for row in rows) <= MOST_UNBINNED_VALUES:
        return []
    through = np.cumsum([row["cells"] for row in rows])
    # The first value after each fifth, so that a common zero gets a bin of its own.
    after = np.searchsorted(through, through[-1] * np.arange(1, BINS) / BINS) + 1
    return [rows[place]["rounded"] for place in np.unique(after.clip(max=len(rows) - 1))]
