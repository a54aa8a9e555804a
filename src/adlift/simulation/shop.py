"""One shop's visits and purchases. A placement lifts purchases for a week after it is first seen.

The truth replays the same dice without that lift. `placements` has the ways to serve and log one.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from adlift.arrays import Flags, Floats, Integers
from adlift.simulation import timeline
from adlift.simulation.page_views import Moments
from adlift.simulation.timeline import DAY, HOUR, WINDOW_DAYS
from adlift.simulation.world import Json, World, ratio

# A week more of history than the other log worlds have, before the same flight.
EARLIER_DAYS = 7
BEFORE = timeline.DAYS_BEFORE + EARLIER_DAYS
DAYS = timeline.DAYS + EARLIER_DAYS
SALE_DAY = 30
SECONDS_TO_BUY = 55


@dataclass(frozen=True)
class Shown:
    """A placement's impressions: when they were seen, and when the log says that they were."""

    user: Integers
    second: Integers
    logged: Integers


class Shop:
    """Arrays have a cell for each page view, but for `age`."""

    def __init__(self, count: int, seed: int) -> None:
        rng = self.rng = np.random.default_rng([seed, 71])
        self.count, self.age = count, rng.integers(18, 80, count)
        online, wealth = rng.standard_normal((2, count))
        shopping = timeline.shopping_spells(rng, DAYS, count)
        comes = rng.random((DAYS, count)) < expit(-1.7 + 0.9 * online + 0.7 * shopping)
        day, user = np.nonzero(comes)

        pages = rng.geometric(0.25, len(user))
        self.visit, opens = np.repeat(np.arange(len(user)), pages), np.cumsum(pages) - pages
        self.depth = np.arange(len(self.visit)) - opens[self.visit]
        self.is_last = self.depth == pages[self.visit] - 1
        gaps = np.cumsum(rng.integers(60, 400, len(self.visit)))
        arrival = day * DAY + rng.integers(6 * HOUR, 21 * HOUR, len(user))
        self.second = arrival[self.visit] + gaps - gaps[opens][self.visit]
        self.day, self.user = day[self.visit], user[self.visit]

        self.is_live, self.is_keen = self.day >= BEFORE, shopping[self.day, self.user]
        self.is_product = self.dice() < np.where(self.is_keen, 0.35, 0.03)
        appetite = 0.006 * np.where(self.is_keen, 5, 1) * np.where(self.age[self.user] < 40, 1.3, 1)
        self.reluctance = self.dice() / (appetite * np.where(self.day == SALE_DAY, 4, 1))
        self.buys = self.reluctance < 1
        self.value = (np.exp(3.5 + 0.7 * wealth[self.user]) * (0.5 + self.dice())).round(2)
        self.signs_up = self.dice() < 0.004

    def dice(self) -> Floats:
        return self.rng.random(len(self.user))

    def in_week_before(self, views: Flags, user: Integers, second: Integers) -> Integers:
        clock = np.sort((self.user * DAYS * DAY + self.second)[views])
        now = user * DAYS * DAY + second
        count: Integers = clock.searchsorted(now) - clock.searchsorted(
            now - np.minimum(second, 7 * DAY)
        )
        return count

    def looks(self, user: Integers, second: Integers) -> Integers:
        """Product views in the week before, up to three."""
        return self.in_week_before(self.is_product, user, second).clip(max=3)

    def in_visit(self, views: Flags) -> Flags:
        found: Flags = np.bincount(self.visit, views)[self.visit] > 0
        return found

    def after_page(self, chance: Any, lag: Any = 1) -> Shown:
        shown = self.dice() < chance * self.is_live
        second = (self.second + lag)[shown]
        return Shown(self.user[shown], second, second)

    def world(self, placements: dict[str, Shown], lift: float) -> World:
        """A study of each placement. Only the first has the lift."""
        lifted, shown = next(iter(placements.items()))
        first = Moments(self.count, shown.user, shown.second).first()[self.user]
        since = self.second + SECONDS_TO_BUY - first
        in_window = (since >= 0) & (since < WINDOW_DAYS * DAY)
        buys = self.reluctance < 1 + lift * in_window
        counted = in_window & (first < (BEFORE + timeline.FLIGHT_DAYS) * DAY)

        category = np.where(self.is_product, "product", "content")
        tables = {
            "users": pd.DataFrame({"user_id": np.arange(self.count), "age": self.age}),
            "activity": _events(self.user, self.second, category=category),
            "impressions": pd.concat(
                _events(each.user, each.logged, placement=name, cost=timeline.IMPRESSION_COST)
                for name, each in placements.items()
            ),
            "outcomes": pd.concat(
                [
                    self._outcome(buys, outcome="purchase", value=self.value[buys]),
                    self._outcome(self.signs_up, outcome="newsletter", value=0.0),
                ]
            ),
        }
        studies = [
            timeline.log_study(name, "uplift", ["age"], placement=name, outcomes=["purchase"])
            for name in placements
        ]
        return World([tables], {lifted: self._truth(buys & counted, self.buys & counted)}, studies)

    def _outcome(self, views: Flags, **columns: Any) -> pd.DataFrame:
        return _events(self.user[views], self.second[views] + SECONDS_TO_BUY, **columns)

    def _truth(self, with_ad: Flags, without_ad: Flags) -> Json:
        return {
            "converters": ratio(len(set(self.user[with_ad])), len(set(self.user[without_ad]))),
            "conversions": ratio(with_ad.sum(), without_ad.sum()),
            "value": ratio(self.value @ with_ad, self.value @ without_ad),
        }


def _events(user: Integers, second: Integers, **columns: Any) -> pd.DataFrame:
    return timeline.events(user, second - EARLIER_DAYS * DAY, **columns)
