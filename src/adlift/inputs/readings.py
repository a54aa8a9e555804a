"""Gives each column its type, from all of its values. The engine parses; this only decides."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass

from adlift.inputs import spellings
from adlift.inputs.columns import Column, Input
from adlift.inputs.spellings import COMMAS, NUMBERS, POINTS, UNCLEAR, Tally
from adlift.inputs.times import days_of, read_times
from adlift.mistakes import MistakeError

MOST_CODES = 5_000
STRAY_SHARE = 0.01


@dataclass(frozen=True)
class Reading:
    column: Column
    kind: str
    """number, flag, time or label."""
    number: str
    """SQL for a finite double, or NULL. Flags are 0 and 1, and times are days."""
    natural: str
    """SQL for the column in the type that a table would give it."""
    levels: int | None = None
    may_be_code: bool = False
    """Whole numbers that may as well be names, such as postcodes."""
    has_numbers: bool = True
    unreadable: int = 0
    example: str | None = None
    """One of the unreadable cells."""
    common_example: str | None = None
    rare_share: float | None = None


def read_columns(
    opened: Input, columns: list[Column], skips_unclear: bool = False
) -> dict[str, Reading]:
    """By key, from one scan. A column that can be read in two ways is a mistake, or is skipped."""
    distinct = {column.key: column for column in columns}
    texts = [column for column in distinct.values() if column.type == "text"]
    tallies = dict(zip((each.key for each in texts), spellings.tally(opened, texts), strict=True))
    whole = Tally([row for tally in tallies.values() for row in tally.rows])
    readings = {}
    for key, column in distinct.items():
        with suppress(MistakeError) if skips_unclear else nullcontext():
            readings[key] = (
                _of_text(opened, column, tallies[key], whole)
                if key in tallies
                else _of_typed(opened, column)
            )
    return readings


def _of_typed(opened: Input, column: Column) -> Reading:
    if column.type in ("boolean", "integer"):
        return Reading(column, "number", f"cast({column.sql} as double)", column.sql)
    if column.type in ("number", "single", "decimal"):
        return Reading(column, "number", opened.sql.finite(column.sql), column.sql)
    return Reading(column, "time", days_of(opened, read_times(opened, column)), column.sql)


def _of_text(opened: Input, column: Column, tally: Tally, all_columns: Tally) -> Reading:
    filled = tally.without("missing")
    cells, numbers, flags = filled.cells(), filled.cells(*NUMBERS), filled.cells("flag")
    is_whole = not filled.without("whole", "zero_padded", "other").rows
    is_padded, levels = tally.cells("zero_padded") > 0, tally.total("levels")
    is_long = any(row["is_long"] for row in filled.rows)
    natural = opened.label(column) if opened.is_all_text else column.sql

    if flags and flags + filled.cells("whole") == cells:
        kind, unreadable = "flag", Tally([])
        number = spellings.number(opened, column, tally, ".")
        natural = f"({number} = 1)"
    elif 2 * numbers >= cells:
        _refuse_mixed_units(opened, column, tally)
        mark = _decimal_mark(opened, column, tally, all_columns)
        stray = filled.only(*(COMMAS if mark == "." else POINTS))
        kind, unreadable = "number", Tally(filled.without("flag", *NUMBERS).rows + stray.rows)
        number = spellings.number(opened, column, tally, mark)
        if not cells:
            natural = "null"
        elif not is_padded and not is_long and unreadable.cells() <= STRAY_SHARE * cells:
            is_plain = not filled.without("whole").rows
            natural = f"try_cast({column.sql} as bigint)" if is_plain else number
    elif 2 * filled.cells("time") >= cells:
        kind, unreadable = "time", filled.without("time")
        times = read_times(opened, column)
        number, natural = days_of(opened, times), times.natural
    else:
        kind, unreadable = "label", filled
        number = spellings.number(opened, column, tally, ".")

    is_code = kind == "number" and is_whole and (not opened.is_all_text or is_padded)
    return Reading(
        column,
        kind,
        number,
        natural,
        levels,
        may_be_code=is_code and 2 < levels <= MOST_CODES,
        has_numbers=numbers + flags > 0,
        unreadable=unreadable.cells(),
        example=unreadable.example,
        common_example=unreadable.common_example,
        rare_share=filled.total("rare_cells") / cells if cells else 0,
    )


def _decimal_mark(opened: Input, column: Column, tally: Tally, all_columns: Tally) -> str:
    """1,234 can be read in two ways. The column's other values settle it, or else the others'."""
    if opened.csv.decimal_separator:
        return opened.csv.decimal_separator
    points, commas, unclear = tally.only(*POINTS), tally.only(*COMMAS), tally.only(*UNCLEAR)
    if min(points.cells(), commas.cells()) > STRAY_SHARE * tally.cells(*NUMBERS):
        raise opened.mistake(
            f'the column "{column.name}" has a decimal point in "{points.example}" but a decimal '
            f'comma in "{commas.example}"; write all numbers in one way'
        )
    if points.rows or commas.rows or not unclear.rows:
        return "," if commas.cells() > points.cells() else "."

    points, commas = all_columns.only(*POINTS), all_columns.only(*COMMAS)
    if bool(points.rows) != bool(commas.rows):
        return "," if commas.rows else "."
    suggests_commas = commas.rows or opened.csv.delim == ";"
    if not tally.cells("unclear_comma") and not suggests_commas:
        return "."
    remedy = 'say which with csv: {decimal_separator: ","} or "."'
    raise opened.mistake(
        f'"{unclear.example}" in the column "{column.name}" may have a decimal mark or a '
        "thousands separator; " + (remedy if opened.is_all_text else 'convert it in "columns"')
    )


def _refuse_mixed_units(opened: Input, column: Column, tally: Tally) -> None:
    rows = tally.only(*NUMBERS).rows
    examples = {row["unit"]: row["example"] for row in rows if row["unit"]}
    if "%" in examples:
        # Beside 5%, 0.05 is the same share, but 5 may or may not be.
        bare = Tally([row for row in rows if not row["unit"] and row["exceeds_one"]])
        examples |= {"": bare.example} if bare.rows else {}
    if len(examples) > 1:
        first, second, *_ = examples.values()
        raise opened.mistake(
            f'the column "{column.name}" mixes units, as in "{first}" and "{second}"; '
            "convert them all to one"
        )
