"""Chooses what a log study measures of each user's past, and writes the SQL that reads it."""

from collections.abc import Iterator
from dataclasses import dataclass

from adlift.warehouse import Dialect, Row

SECOND = 10**6
HOUR, DAY = 3_600 * SECOND, 86_400 * SECOND
RIVALS = "chance: other placements served in its place"
# The horizon 0 is all time.
_HORIZONS = {
    "last hour": HOUR,
    "last day": DAY,
    "last week": 7 * DAY,
    "last 4 weeks": 28 * DAY,
    "last 13 weeks": 91 * DAY,
    "count": 0,
    "total": 0,
}
_RECENT = ["last hour", "last day", "last week", "last 4 weeks"]
_LAG = "(chances.moment - chances.trigger_at)"


@dataclass(frozen=True)
class Statistic:
    """One figure of some signals together: a column of adlift_int_log_histories."""

    of: str
    span: str
    signals: tuple[int, ...]
    figure: str
    """count, value, age or last_value."""
    horizon: int = 0
    is_from_midnight: bool = False
    """Whether the horizon runs back from the start of the moment's day."""

    @property
    def column(self) -> str:
        key = "all" if self.of == "activity" else self.signals[0]
        reach = f"{self.horizon}_and_today" if self.is_from_midnight else self.horizon
        return f"signal_{key}_{self.figure}_{reach}"


def has_chances(comparison: Row) -> bool:
    return bool(comparison["kind"] != "table" and comparison["design"] != "total")


def past_statistics(study: Row, signals: list[Row]) -> list[Statistic]:
    """`signals` are the rows of adlift_int_log_signals, of all studies."""
    window = study["window_days"] * DAY
    window_name = next((name for name, span in _HORIZONS.items() if span == window), None)
    window_name = window_name or f"last {study['window_days']} days"
    horizons = _HORIZONS | {window_name: window}

    def group(name: str, parts: list[int], counts: list[str], sums: list[str]) -> list[Statistic]:
        own = tuple(parts)
        return [
            *(Statistic(name, span, own, "count", horizons[span]) for span in counts),
            *(Statistic(name, f"value, {span}", own, "value", horizons[span]) for span in sums),
            Statistic(name, "hours since last", own, "age"),
            *([Statistic(name, "last value", own, "last_value")] if sums else []),
        ]

    parts = sorted({row["signal"] for row in signals if row["is_part_of_total"]})
    statistics = group("activity", parts, [*_RECENT, "count"], []) if parts else []
    for row in sorted(signals, key=lambda row: row["signal"]):
        if row["comparison_id"] == study["comparison_id"] and row["signal_name"]:
            spans = ["last 4 weeks"]
            if row["is_own"]:
                spans = ["last week", window_name, "last 4 weeks", "last 13 weeks"]
                # A running placement is often paused by a purchase.
                spans = ["last day", *spans] if study["design"] == "impressions" else spans
            counts = {"activity": _RECENT, "outcomes": [*spans, "count"]}.get(row["log_name"])
            if row["log_name"] == "impressions" and study["design"] == "impressions":
                counts = ["last day", window_name, "count"] if row["is_own"] else [window_name]
            sums = [*spans, "total"] if row["has_values"] else []
            statistics += group(row["signal_name"], [row["signal"]], counts or ["count"], sums)
            if row["log_name"] == "activity" and study["design"] == "impressions":
                # Audiences are often kept in whole days. What a rolling week misses of such a
                # rule is a bias, which shows beside a portfolio's narrow intervals.
                name, span = row["signal_name"], "today and the 7 days before"
                statistics.append(Statistic(name, span, (row["signal"],), "count", 7 * DAY, True))
    return list(dict.fromkeys(statistics))


def features(
    sql: Dialect, design: str, statistics: list[Statistic], attributes: list[Row]
) -> dict[str, list[Row]]:
    """For `number`, `label` and `segment`, the `name` and `sql` of each slot. The SQL reads from
    the tables that adlift_int_log_units joins."""
    slots: dict[str, list[tuple[str, str]]] = {"number": [], "label": [], "segment": []}
    for row in sorted(attributes, key=lambda row: row["slot"]):
        element = sql.element(f"attributes.{row['role']}s", row["slot"])
        slots[row["role"]].append((row["name"], element))
    if design == "experiment":
        slots["segment"] = []
    else:
        slots["label"].append(("chance: category", "nullif(chances.category, '')"))
        slots["number"] += [
            ("chance: off the logged pages", "cast(chances.source_key = 0 as integer)"),
            ("chance: hour of the day", "chances.hour_of_day"),
            ("chance: days into the study", f"(chances.moment - periods.starts_at) / {DAY}e0"),
            ("chance: seconds since the trigger", f"{_LAG} / {SECOND}e0"),
        ]
    # A portfolio takes each rival's own effect out instead.
    if design == "exposure":
        slots["number"].append((RIVALS, "coalesce(rivals.rivals, 0)"))
    slots["number"] += [each for statistic in statistics for each in _features_of(sql, statistic)]
    return {
        role: [{"name": name, "sql": read} for name, read in listed]
        for role, listed in slots.items()
    }


def _features_of(sql: Dialect, statistic: Statistic) -> Iterator[tuple[str, str]]:
    table = "outcome_histories" if statistic.of.startswith("outcome ") else "histories"
    column = f"{table}.{statistic.column}"
    read = {"age": f"{column} / {HOUR}e0", "last_value": column}
    value = read.get(statistic.figure, f"coalesce({column}, 0)")
    if statistic.figure == "count" and statistic.of.startswith("activity in "):
        # An ad server targets on the pages before the present one, and a learner would only
        # roughly take it off.
        is_trigger = (
            f"chances.category = {sql.text(statistic.of.removeprefix('activity in '))} "
            f"and chances.earliest = chances.moment and {_LAG} <= {statistic.horizon}"
        )
        value = f"greatest({value} - case when {is_trigger} then 1 else 0 end, 0)"
    yield f"{statistic.of}: {statistic.span}", value
    if statistic.of == "activity" and statistic.figure == "age":
        is_active = f"cast(coalesce({column} < {_LAG}, false) as integer)"
        yield "chance: active since the trigger", is_active
