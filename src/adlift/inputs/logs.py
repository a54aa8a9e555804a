"""An event log's rows, with the columns that all logs share."""

import datetime as dt
import re

from adlift.inputs import ids
from adlift.inputs.attributes import Use, described
from adlift.inputs.columns import Column, Input
from adlift.inputs.people import People, required
from adlift.inputs.readings import read_columns
from adlift.inputs.times import Times, instant_of, read_times
from adlift.warehouse import Row

# Each log's own columns: the one that names its events, and the one that holds money.
LOGS = {
    "activity": ("category", None),
    "impressions": ("placement", "cost"),
    "outcomes": ("outcome", "value"),
    "audiences": ("audience", None),
}
# Outside these, an epoch time was read in the wrong unit, or stands for a missing one.
EARLIEST, LATEST = (dt.datetime(year, 1, 1, tzinfo=dt.UTC) for year in (1980, 2200))
CURRENCY_COLUMNS = ("currency", "currency_code")
# Of a name such as value_usd or valueUSD.
_WORD = "[A-Z]?[a-z]+|[A-Z]+(?![a-z])"


class EventLog:
    def __init__(self, name: str, opened: Input, click: Column | None, days_zone: str) -> None:
        """Days begin at midnight in `days_zone`."""
        self._name, self._opened, self._days_zone = name, opened, days_zone
        naming, money = LOGS[name]
        labels = {"user_id": required(opened, "user_id"), "event_at": required(opened, "event_at")}
        if name != "activity" or naming in opened.columns:
            labels["event_name"] = required(opened, naming)
        if money and "event_id" in opened.columns:
            labels["event_id"] = required(opened, "event_id")
        readers = {"event_name": Input.label, "event_id": ids.event_id}
        self._uses = {
            role: Use(role, column.name, readers.get(role, Input.text)(opened, column), column)
            for role, column in labels.items()
        }
        amount = required(opened, money) if money and money in opened.columns else None
        self._read_numbers({"amount": amount, "click": click})
        self._times = read_times(opened, labels["event_at"])
        _refuse_mixed_zones(opened, self._times)
        if amount:
            _refuse_mixed_currencies(opened, amount, self._uses["amount"].sql)

    def columns(self) -> list[Row]:
        return described(self._opened, [*self._uses.values()])

    def select(self, people: People) -> str:
        """Its part of adlift_stg_log_lines."""
        opened, sql, times = self._opened, self._opened.sql, self._times
        given = {role: use.sql for role, use in self._uses.items()}
        user, time = self._uses["user_id"].column, self._uses["event_at"].column
        selected = f"""
            {times.time} as time_value,
            {times.suffix} as time_suffix,
            {opened.text(time) if time.type == "text" else sql.text(None)} as written_time,
            coalesce({times.is_date}, false) as is_date,
            coalesce({given.get("event_name", "null")}, '') as event_name,
            cast({given.get("event_id", "null")} as string) as event_id,
            cast({given.get("amount", "null")} as double) as amount,
            coalesce({given.get("click", "null")} > 0, false) as clicked
        """
        keyed = people.keyed(opened, selected, opened.has_any([user, time]))
        instant = instant_of(opened, times, "time_value", "time_suffix")
        earliest, latest = (int(bound.timestamp()) * 10**6 for bound in (EARLIEST, LATEST))
        zone = opened.zone or "UTC"
        days_time = (
            "own_time" if zone == self._days_zone else sql.wall_time("event_at", self._days_zone)
        )
        return f"""
            select
                '{self._name}' as log_name,
                user_id, user_key, event_name, event_id, event_at, is_date, amount, clicked,
                case when event_at is null then written_time end as unreadable_time,
                cast({days_time} as date) as event_day,
                case
                    when is_date or own_time = cast(own_time as date)
                    then {sql.instant("cast(own_time as date) + 1", zone)}
                end as midnight_after
            from (
                select *, {sql.wall_time("event_at", zone)} as own_time
                from (
                    select *, case when instant between {earliest} and {latest} then instant end
                        as event_at
                    from (select *, {instant} as instant from ({keyed}) as keyed) as timed
                ) as plausible
            ) as lines
        """

    def _read_numbers(self, columns: dict[str, Column | None]) -> None:
        given = {role: column for role, column in columns.items() if column}
        readings = read_columns(self._opened, [*given.values()])
        for role, column in given.items():
            reading = readings[column.key]
            if reading.kind in ("label", "time"):
                raise self._opened.mistake(
                    f'the column "{column.name}" does not hold numbers; convert it in "columns"'
                )
            self._uses[role] = Use(role, column.name, reading.number, column, reading)


def _refuse_mixed_zones(opened: Input, times: Times) -> None:
    if times.unclear:
        raise opened.mistake(
            f'"{times.unclear}" in the column "event_at" stands for several zones; say which with '
            "the relation's timezone, such as America/Chicago"
        )
    others = [suffix for suffix, zone in times.zones.items() if zone != 0]
    if times.has_bare and others and opened.zone is None:
        raise opened.mistake(
            f'in the column "event_at", some times end in "{others[0]}" and others carry no zone; '
            "say how to read those with the relation's timezone"
        )


def _refuse_mixed_currencies(opened: Input, amount: Column, number: str) -> None:
    """Unless the user's SQL computes the amount, or its name has the currency that it is in."""
    for name in CURRENCY_COLUMNS:
        if amount.origin and name in opened.columns and opened.columns[name].type == "text":
            code = f"upper({opened.text(opened.columns[name])})"
            rows = opened.look(f"""
                select distinct {code} as code from {opened.source}
                where {number} <> 0 and {code} is not null order by 1 limit 200
            """)
            codes = [row["code"] for row in rows]
            words = {word.upper() for word in re.findall(_WORD, amount.origin)}
            if len(codes) > 1 and words.isdisjoint(codes):
                raise opened.mistake(
                    f'the column "{amount.origin}" mixes currencies, as "{name}" shows: '
                    f"{', '.join(codes[:5])}; convert it with columns: {{{amount.name}: {{sql: "
                    "...}}. If it is converted already, let that SQL be just its name"
                )
