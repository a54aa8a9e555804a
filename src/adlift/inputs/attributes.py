"""Columns that describe users, as the slots of the arrays `numbers`, `labels` and `segments`."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from adlift.inputs.columns import Column, Input
from adlift.inputs.readings import Reading, read_columns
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


def as_segments(opened: Input, columns: list[Column]) -> list[Use]:
    """What cannot be read as an amount without doubt is taken for names."""
    amounts = {
        key: reading.number
        for key, reading in read_columns(opened, columns, skips_unclear=True).items()
        if reading.kind == "number" and not reading.may_be_code
    }
    return [_as_segment(opened, column, amounts.get(column.key)) for column in columns]


def _as_segment(opened: Input, column: Column, number: str | None) -> Use:
    shown = _bin_edges(opened, number) if number else []
    if not shown:
        return Use("segment", column.name, opened.level(column), column)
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
            figures |= {name: found[name] for name in ("unreadable", "example", "common_example")}
        default = "time" if use.role == "event_at" else "label"
        rows.append(row | figures | {"read_as": found.get("kind", default)})
    return rows


def _bin_edges(opened: Input, number: str) -> list[str]:
    """The first value after each fifth of the rows, rounded. Empty if the values are few."""
    firsts = ", ".join(
        f"min(case when {BINS} * below >= {part} * total then amount end) as edge_{part}"
        for part in range(1, BINS)
    )
    (found,) = opened.look(f"""
        with amounts as (
            select {number} as amount, count(*) as cells from {opened.source} group by 1
        ),
        ranked as (
            select
                amount,
                sum(cells) over (order by amount) - cells as below,
                sum(cells) over () as total
            from amounts where amount is not null
        )
        select count(*) as amounts, min(amount) as lowest, max(amount) as highest, {firsts}
        from ranked
    """)
    if found["amounts"] <= MOST_UNBINNED_VALUES:
        return []
    edges = [found[f"edge_{part}"] for part in range(1, BINS)]
    edges = sorted({found["highest"] if edge is None else edge for edge in edges})
    # To a tenth of the narrowest bin.
    decimals = 1 - math.floor(math.log10(min(np.diff([found["lowest"], *edges]))))
    return [np.format_float_positional(round(edge, decimals), trim="-") for edge in edges]
