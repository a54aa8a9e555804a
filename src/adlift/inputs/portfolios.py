"""Finds a portfolio's placements in the logs, and pools those too rare to measure alone."""

import datetime as dt

import pandas as pd

from adlift.arms import ALL, OTHER
from adlift.inputs.columns import fits
from adlift.inputs.lookout import Lookout
from adlift.logs.calendar import Calendar
from adlift.mistakes import MistakeError, suggestion
from adlift.settings import LogStudy
from adlift.settings.values import LIMITS, check_limit
from adlift.warehouse import Row

Portfolio = dict[str, list[str]]
"""The placements of each arm."""

# With fewer, a placement's own interval would be rough.
LEAST_CONVERTERS = 50
# A rolling period is settled later, and may begin a little sooner than it seems here.
SLACK_DAYS = 7


def find_portfolio(
    lookout: Lookout, study: LogStudy, lines: dict[str, str], complete_through: dt.date | None
) -> Portfolio:
    """`lines` is the SQL of each log."""
    sizes = _sizes(lookout, study, lines, _period(lookout, study, lines, complete_through))
    logged = [row["event_name"] for row in sizes]
    matches = {name: _matching(name, logged) for name in study.placement or ["*"]}
    listed = {name for names in matches.values() for name in names}
    check_limit(study.place, "placements", len(listed))

    # A name that matches nothing stays, so that its row can say so.
    alone = [name for name in study.placement if matches[name] in ([], [name])]
    for key in ("holdout", "spend"):
        for name in getattr(study, key) if isinstance(getattr(study, key), dict) else []:
            if listed and name not in {*listed, *alone} - {ALL, OTHER}:
                problem = f'{key} names "{name}", which is no placement of the study'
                raise MistakeError(study.place, problem + suggestion(name, listed))
            alone.append(name)
    alone = [name for name in dict.fromkeys(alone) if name not in (ALL, OTHER)]
    check_limit(study.place, "arms", len(alone))

    rest = [row for row in sizes if row["event_name"] in listed - set(alone)]
    large = [
        row["event_name"]
        for row in rest
        if row["converters"] >= LEAST_CONVERTERS
        if row["event_name"] not in (ALL, OTHER, "")
    ]
    alone += large[: LIMITS["arms"] - len(alone)]
    pooled = sorted(listed - set(alone))
    return {name: [name] for name in sorted(alone)} | ({OTHER: pooled} if pooled else {})


def _matching(name: str, logged: list[str]) -> list[str]:
    return [name] if name in logged else [each for each in logged if fits(name, each)]


def _period(
    lookout: Lookout, study: LogStudy, lines: dict[str, str], complete_through: dt.date | None
) -> tuple[dt.date, dt.date]:
    if study.start and study.end:
        return study.start, study.end
    ends = [pd.Timestamp(f"{complete_through:%Y-%m-%d}")] if complete_through else []
    for log in [] if ends else ["impressions", "outcomes"]:
        days = lookout.rows(
            f"adlift_{log}",
            f"select event_day, count(*) as volume from ({lines[log]}) as lines "
            "where event_day is not null group by 1 order by 1",
        )
        if days:
            volumes = pd.Series({pd.Timestamp(row["event_day"]): row["volume"] for row in days})
            ends.append(Calendar.of_log(volumes, log == "impressions").last_full_day())
    end = min(ends, default=pd.Timestamp(0)).date()
    return end - dt.timedelta((study.last_days or 0) + study.window_days + SLACK_DAYS), dt.date.max


def _sizes(
    lookout: Lookout, study: LogStudy, lines: dict[str, str], period: tuple[dt.date, dt.date]
) -> list[Row]:
    """Every placement, with its users in the period and those who then converted. Largest first."""
    in_period = "case when event_day between date '{}' and date '{}' then {{}} end".format(*period)
    return lookout.rows(
        "adlift_impressions",
        f"""
        with reached as (
            select
                event_name,
                {in_period.format("user_key")} as user_key,
                min(event_day) as first_day,
                max(event_day) + {study.window_days} as last_day
            from ({lines["impressions"]}) as lines
            group by 1, 2
        ),
        converted as (
            select distinct user_key, event_day from ({lines["outcomes"]}) as lines
            where event_name in ({lookout.dialect.texts(study.outcomes)})
        )
        select
            event_name,
            count(distinct reached.user_key) as users,
            count(distinct converted.user_key) as converters
        from reached
        left join converted
            on reached.user_key = converted.user_key and event_day between first_day and last_day
        group by event_name
        order by converters desc, users desc, event_name
        """,
    )
