"""Event logs with at most one visit a day, two placements and an audience.

Ads reach only users who are online that day, and being online makes every outcome likelier. The
banner retargets recent shoppers and stops once a user has bought. The takeover runs only on top of
the banner, so it is part of the banner's total effect, and it moves users into an audience. No ad
changes newsletter sign-ups. The truth replays the same dice without the ad.
"""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from adlift.arrays import Flags, Floats, Integers
from adlift.simulation import timeline
from adlift.simulation.timeline import AUDIENCE, DAY, DAYS, FLIGHT, HOUR, WINDOW_DAYS
from adlift.simulation.world import Json, Tables, World, ratio

NEVER = 999
BOOSTS = {"banner": 1.4, "takeover": 1.3}
FEATURES = ["age", "region"]


def build(count: int, seed: int) -> World:
    history = _History(np.random.default_rng([seed, 3]), count)
    for day in range(DAYS):
        history.live_through(day)
    synergy = {"placement": "takeover", "on_top_of": "banner", "outcomes": ["purchase"]}
    expansion = {"placement": "takeover", "audience": AUDIENCE}
    studies = [
        timeline.banner_study(FEATURES),
        timeline.log_study("synergy", "synergy", FEATURES, **synergy),
        timeline.log_study("audience", "audience_expansion", FEATURES, **expansion),
    ]
    return World([history.tables()], history.truth(), studies)


class _History:
    """What happens to each user on each day, and what would have happened without an ad."""

    def __init__(self, rng: np.random.Generator, count: int) -> None:
        self.rng, self.count = rng, count
        self.age, self.online = rng.integers(18, 80, count), rng.standard_normal(count)
        self.young, self.region = self.age < 40, rng.choice(["east", "west"], count)
        self.shopping, self.has_bought = np.zeros((2, count), bool)
        self.first_seen = {placement: np.full(count, NEVER) for placement in BOOSTS}
        self.browsed = np.zeros((DAYS, count), bool)
        self.arrived_at, self.acted_at = np.zeros((2, DAYS, count), "int32")
        self.buys, self.buys_without_banner, self.buys_without_takeover = np.zeros(
            (3, DAYS, count), bool
        )
        self.logs: dict[str, list[pd.DataFrame]] = defaultdict(list)

        founders = rng.random(count) < 0.05
        self.joined = np.where(founders, -1, NEVER)
        self.joined_without_takeover = self.joined.copy()
        self._log("audiences", founders, np.full(count, -DAY), audience=AUDIENCE)

    def live_through(self, day: int) -> None:
        visits = self._visit(day)
        if day in FLIGHT:
            self._serve_ads(day, visits)
        busy = np.where(visits, 3, 1) * np.where(self.young, 1.3, 1)
        self._buy(day, busy)
        signs_up = self._dice() < 0.002 * busy
        self._log("outcomes", signs_up, self.acted_at[day], outcome="newsletter", value=0.0)
        self._join_audience(day, busy)

    def tables(self) -> Tables:
        logs = {name: pd.concat(days, ignore_index=True) for name, days in self.logs.items()}
        users = {"user_id": np.arange(self.count), "age": self.age, "region": self.region}
        return {**logs, "users": pd.DataFrame(users)}

    def truth(self) -> Json:
        banner, takeover = (self.first_seen[name] < NEVER for name in ("banner", "takeover"))
        outsiders = takeover & (self.joined >= self.first_seen["takeover"])
        days = np.arange(DAYS)[:, None]
        joins, joins_without_takeover = self.joined == days, self.joined_without_takeover == days
        uplift = self._amplifier("banner", banner, self.buys, self.buys_without_banner)
        synergy = self._amplifier("takeover", takeover, self.buys, self.buys_without_takeover)
        expansion = self._amplifier("takeover", outsiders, joins, joins_without_takeover)
        return {
            "uplift": {"purchase": uplift, "newsletter": 1.0},
            "synergy": {"purchase": synergy},
            "audience": {AUDIENCE: expansion},
        }

    def _visit(self, day: int) -> Flags:
        self.shopping = timeline.shopping_next_day(self.rng, self.shopping)
        visits: Flags = self._dice() < expit(-1.3 + 0.9 * self.online + 0.7 * self.shopping)
        self.browsed[day] = visits & (self._dice() < np.where(self.shopping, 0.6, 0.04))
        self.arrived_at[day] = day * DAY + self.rng.integers(6 * HOUR, 20 * HOUR, self.count)
        self.acted_at[day] = self.arrived_at[day] + self.rng.integers(60, 3 * HOUR, self.count)
        category = np.where(self.browsed[day, visits], "autos", "news")
        self._log("activity", visits, self.arrived_at[day], category=category)
        return visits

    def _serve_ads(self, day: int, visits: Flags) -> None:
        recent = np.minimum(self.browsed[day - 7 : day].sum(axis=0), 2)
        saw_banner = self.first_seen["banner"] < day
        chances = {
            "banner": expit(-3.2 + 0.9 * recent + 0.4 * self.young) * ~self.has_bought,
            "takeover": expit(-2.0 + 0.6 * recent + 0.5 * self.young) * saw_banner,
        }
        for placement, chance in chances.items():
            shown = visits & (self._dice() < chance)
            self.first_seen[placement][shown & (self.first_seen[placement] == NEVER)] = day
            columns = {"placement": placement, "cost": timeline.IMPRESSION_COST}
            self._log("impressions", shown, self.arrived_at[day] + 5, **columns)

    def _buy(self, day: int, busy: Floats) -> None:
        banner, takeover = self._boost("banner", day), self._boost("takeover", day)
        reluctance = self._dice() / (0.001 * busy * np.where(self.shopping, 8, 1))
        self.buys[day] = reluctance < banner * takeover
        self.buys_without_takeover[day] = reluctance < banner
        self.buys_without_banner[day] = reluctance < 1
        self.has_bought |= self.buys[day]
        value = self.rng.lognormal(3.5, 0.8, self.count).round(2)[self.buys[day]]
        self._log("outcomes", self.buys[day], self.acted_at[day], outcome="purchase", value=value)

    def _join_audience(self, day: int, busy: Floats) -> None:
        reluctance = self._dice() / (0.002 * busy * np.where(self.shopping, 4, 1))
        self.joined[(reluctance < self._boost("takeover", day)) & (self.joined == NEVER)] = day
        anyway = (reluctance < 1) & (self.joined_without_takeover == NEVER)
        self.joined_without_takeover[anyway] = day
        self._log("audiences", self.joined == day, self.acted_at[day], audience=AUDIENCE)

    def _boost(self, placement: str, day: int) -> Floats:
        start = self.first_seen[placement]
        is_within = (day >= start) & (day < start + WINDOW_DAYS)
        boost: Floats = np.where(is_within, BOOSTS[placement], 1)
        return boost

    def _amplifier(
        self, placement: str, exposed: Flags, with_ad: Flags, without_ad: Flags
    ) -> float | None:
        """Users with an event in the window that their first exposure opens, with and without."""
        users = np.flatnonzero(exposed)
        days = self.first_seen[placement][users] + np.arange(WINDOW_DAYS + 1)[:, None]
        closes_at = self.arrived_at[days[0], users] + WINDOW_DAYS * DAY
        in_window = self.acted_at[days, users] < closes_at
        actual, anyway = (
            (events[days, users] & in_window).any(axis=0).sum() for events in (with_ad, without_ad)
        )
        return ratio(actual, anyway)

    def _dice(self) -> Floats:
        return self.rng.random(self.count)

    def _log(self, table: str, who: Flags, second: Integers, **columns: Any) -> None:
        self.logs[table].append(timeline.events(np.flatnonzero(who), second[who], **columns))
