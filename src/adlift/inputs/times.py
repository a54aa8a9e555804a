"""Decides how a column spells its times: the order of day and month, and the zones."""

import re
from dataclasses import dataclass, field, replace

import pandas as pd

from adlift.inputs import zones
from adlift.inputs.columns import TIME_TYPES, Column, Input
from adlift.warehouse import Row

MOST_DAYS = 100_000
_FROM_CLOCK = "[ T,]+[0-9]{1,2}:[0-9]{2}.*"
_THROUGH_CLOCK = r"^[^:]*(:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)? ?([AaPp][Mm]\b)? *)?"
_YEAR_FIRST = "[0-9]{8}|[0-9]{4}[^0-9].*"
_YEAR_PATTERNS = ["%Y-%m-%d", "%Y%m%d"]
_NAMED_MONTHS = ["%d-%b", "%d-%B", "%b-%d", "%B-%d"]
_TWELVE_HOURS = [f"%Y-%m-%d %I:%M{end}%p" for end in (":%S ", " ", ":%S", "")]


@dataclass(frozen=True)
class Times:
    """SQL in steps, so that a caller can compute each once."""

    time: str
    """A timestamp as written, with no regard to a zone."""
    natural: str
    is_date: str = "false"
    is_instant: bool = False
    suffix: str = "''"
    zones: dict[str, int | str] = field(default_factory=dict)
    """What each suffix means: an offset in seconds, or a zone's name."""
    has_bare: bool = True
    """Whether some times carry no zone."""
    unclear: str | None = None
    """A suffix that stands for several zones."""


def read_times(opened: Input, column: Column) -> Times:
    if column.type in TIME_TYPES:
        is_date = str(column.type == "date").lower()
        return Times(column.sql, column.sql, is_date, is_instant=column.type == "timestamptz")

    sql, text = opened.sql, _in_given_format(opened, column)
    suffix = sql.without(text, _THROUGH_CLOCK)
    seen = _look(opened, text, suffix)
    patterns = _day_patterns(opened, column, seen)
    seen = seen[seen["is_readable"]]
    suffixes = sorted(set(seen["suffix"]) - {""})
    meanings = {each: zones.meanings(each, opened.zone) for each in suffixes}
    # A suffix that is no zone is left out, which makes its times unreadable.
    known = {each: min(found) for each, found in meanings.items() if len(found) == 1}
    unclear = next((each for each, found in meanings.items() if len(found) > 1), None)
    bare = f"rtrim(left({text}, length({text}) - length({suffix})))" if suffixes else text
    time = _timestamp(opened, bare, seen, patterns)
    times = Times(
        time,
        time if seen["has_clock"].any() else f"cast({time} as date)",
        is_date=f"{text} not like '%:%'",
        suffix=suffix if suffixes else "''",
        zones=known,
        unclear=unclear,
        has_bare=bool((seen["has_clock"] & (seen["suffix"] == "")).any()),
    )
    if not suffixes:
        return times
    zoned = opened.sql.epoch_readers["microseconds"].format(instant_of(opened, times, time, suffix))
    return replace(times, natural=text if unclear else zoned)


def instant_of(opened: Input, times: Times, time: str, suffix: str) -> str:
    """Microseconds since 1970, from SQL for `times.time` and `times.suffix`."""
    sql = opened.sql
    if times.is_instant:
        return sql.micros(time)
    cases = [
        f"when {suffix} = {sql.text(letters)} then "
        + (
            sql.instant(time, zone)
            if isinstance(zone, str)
            else f"{sql.instant(time, 'UTC')} - {zone * 10**6}"
        )
        for letters, zone in {"": opened.zone or "UTC", **times.zones}.items()
    ]
    return f"case {' '.join(cases)} end"


def days_of(opened: Input, times: Times) -> str:
    sql = opened.sql
    instant = sql.micros(times.time) if times.is_instant else sql.instant(times.time, "UTC")
    return f"({instant} / 86400e6)"


def _in_given_format(opened: Input, column: Column) -> str:
    """The column's text, as ISO where the user's format fits it."""
    # Newer systems put a narrow space before AM and PM.
    sql, text = opened.sql, f"replace({opened.text(column)}, '\u202f', ' ')"
    attempts = []
    if opened.csv.timestampformat:
        attempts.append(f"cast({sql.parse_time(text, [opened.csv.timestampformat])} as string)")
    if opened.csv.dateformat:
        day = sql.without(text, _FROM_CLOCK)
        parsed = f"cast(cast({sql.parse_time(day, [opened.csv.dateformat])} as date) as string)"
        attempts.append(f"{parsed} || substring({text}, length({day}) + 1)")
    return f"coalesce({', '.join(attempts)}, {text})" if attempts else text


def _look(opened: Input, text: str, suffix: str) -> pd.DataFrame:
    """The distinct days and zones, which are few however long the column."""
    columns = ["day", "suffix", "has_clock", "is_twelve_hour", "cells", "example"]
    rows: list[Row] = opened.look(f"""
        select
            {opened.sql.without(text, _FROM_CLOCK)} as day,
            {suffix} as suffix,
            {text} like '%:%' as has_clock,
            {opened.sql.matches(text, ".*:[0-9.]+ ?[AaPp][Mm]( .*)?")} as is_twelve_hour,
            count(*) as cells,
            min({text}) as example
        from {opened.source} where {text} is not null
        group by 1, 2, 3, 4 order by cells desc, example limit {MOST_DAYS}
    """)
    kinds = {"day": str, "has_clock": bool, "is_twelve_hour": bool}
    return pd.DataFrame(rows, columns=columns).astype(kinds)


def _day_patterns(opened: Input, column: Column, seen: pd.DataFrame) -> list[str]:
    """Those that days not led by their year need. It marks the rows of `seen` that can be read."""
    dashed = seen["day"].str.replace("[./ ,]", "-", regex=True).str.replace("--", "-")

    def parsed(patterns: list[str]) -> pd.DataFrame:
        days = {each: pd.to_datetime(dashed, format=each, errors="coerce") for each in patterns}
        return pd.DataFrame(days)

    year_first = parsed(_YEAR_PATTERNS).notna().any(axis=1) & seen["day"].str.fullmatch(_YEAR_FIRST)
    named, by_day, by_month = (
        parsed([f"{start}-{year}" for start in starts for year in ("%y", "%Y")])
        for starts in (_NAMED_MONTHS, ["%d-%m"], ["%m-%d"])
    )
    day_first, month_first = (
        each.iloc[:, 0].fillna(each.iloc[:, 1]) for each in (by_day, by_month)
    )
    is_numbered = day_first.notna() | month_first.notna()
    seen["is_readable"] = year_first | named.notna().any(axis=1) | is_numbered
    if 2 * seen["cells"][seen["is_readable"]].sum() < seen["cells"].sum():
        _refuse(opened, column, seen["example"][~seen["is_readable"]].max())

    only_by_day = seen["example"][is_numbered & month_first.isna()]
    only_by_month = seen["example"][is_numbered & day_first.isna()]
    if len(only_by_day) and len(only_by_month):
        raise opened.mistake(
            f'the column "{column.name}" has the day first in "{only_by_day.min()}" but the month '
            f'first in "{only_by_month.min()}"; write all dates in one way'
        )
    # One day past the 12th settles it; so do dots, which put the day first.
    unclear = seen["example"][is_numbered & (day_first != month_first)]
    is_settled = len(only_by_day) or len(only_by_month) or unclear.empty
    if not is_settled and not re.match(r"\d+\.", unclear.min()):
        remedy = 'say which with csv: {dateformat: "%d/%m/%Y"} or "%m/%d/%Y"'
        raise opened.mistake(
            f'"{unclear.min()}" in the column "{column.name}" is ambiguous: it may have the day '
            "or the month first; " + (remedy if opened.is_all_text else 'convert it in "columns"')
        )
    fitting = pd.concat([named, by_month if len(only_by_month) else by_day], axis=1)
    return [str(pattern) for pattern in fitting if fitting[pattern].notna().any()]


def _timestamp(opened: Input, text: str, seen: pd.DataFrame, patterns: list[str]) -> str:
    sql, has_twelve_hours = opened.sql, seen["is_twelve_hour"].any()
    if seen["day"].str.fullmatch(r"\d{4}-\d\d-\d\d").all() and not has_twelve_hours:
        return f"case when {sql.matches(text, '[0-9]{4}-.*')} then {sql.iso_time(text)} end"

    day_text = sql.without(text, _FROM_CLOCK)
    dashed = f"replace(translate({day_text}, './ ,', '----'), '--', '-')"
    day = f"case when {sql.matches(day_text, _YEAR_FIRST)} "
    day += f"then {sql.parse_time(dashed, _YEAR_PATTERNS)} "
    day += f"else {sql.parse_time(dashed, patterns)} end" if patterns else "end"
    clock = f"trim(leading ' T,' from substring({text}, length({day_text}) + 1))"
    iso = f"rtrim(cast(cast({day} as date) as string) || ' ' || {clock})"
    if has_twelve_hours:
        to_the_second = sql.without(iso, "[.][0-9]+")
        return f"coalesce({sql.parse_time(to_the_second, _TWELVE_HOURS)}, {sql.iso_time(iso)})"
    return sql.iso_time(iso)


def _refuse(opened: Input, column: Column, example: str) -> None:
    """The digits of an epoch time suggest its unit, but only the user can know it."""
    digits = re.fullmatch(r"(\d{9,19})(\.\d*)?", example)
    if not digits:
        raise opened.mistake(
            f'the column "{column.name}" holds "{example}", which is not a time such as '
            '2026-03-01 14:30:00; convert it in "columns"'
        )
    theirs = column.origin or "your_column"
    theirs = theirs if re.fullmatch(r"\w+", theirs) else opened.sql.identifier(theirs)
    unit, reader = list(opened.sql.epoch_readers.items())[(len(digits[1]) - 9) // 3]
    raise opened.mistake(
        f'the column "{column.name}" holds numbers such as {example}, which look like epoch '
        f"{unit}; write columns: {{{column.name}: {{sql: {reader.format(theirs)}}}}}"
    )
