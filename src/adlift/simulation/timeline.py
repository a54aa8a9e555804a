"""The calendar and habits that the log worlds share. Times are seconds since the log began."""

from typing import Any

import numpy as np
import pandas as pd

from adlift.arrays import Flags, Integers
from adlift.simulation.world import Json

HOUR = 3_600
DAY = 86_400
DAYS_BEFORE, FLIGHT_DAYS, WINDOW_DAYS = 14, 21, 7
FLIGHT = range(DAYS_BEFORE, DAYS_BEFORE + FLIGHT_DAYS)
DAYS = FLIGHT.stop + WINDOW_DAYS
# A portfolio's world begins sooner, and studies four weeks from the same first day.
MONTH = range(28, 56)
MONTH_DAYS = MONTH.stop + WINDOW_DAYS
FIRST_DAY = np.datetime64("2026-02-15")
AUDIENCE = "auto_intenders"
IMPRESSION_COST = 0.01


def events(user: Integers, second: Integers, **columns: Any) -> pd.DataFrame:
    event_at = FIRST_DAY + second.astype("timedelta64[s]")
    return pd.DataFrame({"user_id": user, "event_at": event_at, **columns})


def shopping_next_day(rng: np.random.Generator, shopping: Flags) -> Flags:
    """Spells of shopping for a car, which no log records directly, last about a week."""
    count = len(shopping)
    return np.where(shopping, rng.random(count) > 0.15, rng.random(count) < 0.02)


def shopping_spells(rng: np.random.Generator, days: int, count: int) -> Flags:
    """Days by users. Nobody shops on the first."""
    shopping = np.zeros((days, count), bool)
    for today in range(1, days):
        shopping[today] = shopping_next_day(rng, shopping[today - 1])
    return shopping


def log_study(name: str, kind: str, features: list[str], **settings: Any) -> Json:
    return {
        "name": name,
        "kind": kind,
        **settings,
        "start": _date(FLIGHT[0]),
        "end": _date(FLIGHT[-1]),
        "window_days": WINDOW_DAYS,
        "features": list(features),
    }


def banner_study(features: list[str]) -> Json:
    outcomes = {"outcomes": ["purchase"], "null_outcomes": ["newsletter"]}
    return log_study("uplift", "uplift", features, placement="banner", **outcomes)


def month_events(user: Integers, second: Integers, **columns: Any) -> pd.DataFrame:
    return events(user, second - (MONTH.start - DAYS_BEFORE) * DAY, **columns)


def portfolio_study(features: list[str]) -> Json:
    study = log_study("march", "portfolio", features, outcomes=["purchase"])
    return study | {"end": _date(DAYS_BEFORE + len(MONTH) - 1)}


def _date(day: int) -> str:
    return str(FIRST_DAY + np.timedelta64(day, "D"))
