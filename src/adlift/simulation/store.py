"""A store that runs several placements at once, again and again. The truth replays the same dice
with a placement stopped.

retargeting    on the pages, after product views, paused by a purchase; fades in days and saturates
run_of_site    on one page in eight; does nothing
weekly_mail    to past big spenders; works only by bringing people back
basket_mail    an hour after a visit with a product view and no purchase; brings back, and persuades
coupon         two sends; raises purchases for three days, and lowers them in the next four
smart_bidding  optional: aimed at who is shopping, which no log shows; a fifth are held out of it
"""

from collections import defaultdict
from collections.abc import Collection
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from adlift.arms import ALL
from adlift.arrays import Flags, Floats, Integers
from adlift.simulation import timeline
from adlift.simulation.timeline import DAY, HOUR, MONTH, MONTH_DAYS
from adlift.simulation.world import Json, Tables, World

COSTS = {
    "retargeting": 0.1,
    "run_of_site": 0.02,
    "weekly_mail": 0.05,
    "basket_mail": 0.1,
    "coupon": 0.3,
    "smart_bidding": 0.1,
}
FADES_IN_DAYS = {"retargeting": 1.5, "weekly_mail": 1, "basket_mail": 1, "smart_bidding": 1.5}
COUPON_DAYS = (MONTH.start + 4, MONTH.start + 18)
MOST_PAGES, HOLDOUT_SHARE = 20, 0.2


def build(strength: float, has_smart_bidding: bool, users: int, seed: int) -> World:
    """`strength` scales every effect."""
    placements = [name for name in COSTS if has_smart_bidding or name != "smart_bidding"]
    store, logs = Store(users, seed, strength), defaultdict[str, list[pd.DataFrame]](list)
    at_start = deepcopy(store.live(MONTH.start, placements, logs))
    at_end = deepcopy(store.live(MONTH.stop, placements, logs))
    store.live(MONTH_DAYS, placements, logs)

    def added(stopped: Collection[str]) -> Json:
        rest = [name for name in placements if name not in stopped]
        late, early = (deepcopy(each).live(MONTH_DAYS, rest) for each in (at_end, at_start))
        return dict(zip(("conversions", "value"), late.expected - early.expected, strict=True))

    tables: Tables = {name: pd.concat(parts, ignore_index=True) for name, parts in logs.items()}
    tables["users"] = pd.DataFrame(
        {"user_id": np.arange(users), "age": store.age, "holdout": store.is_held_out}
    )
    study = timeline.portfolio_study(["age"])
    if has_smart_bidding:
        study |= {"holdout": {"smart_bidding": "holdout"}, "holdout_share": HOLDOUT_SHARE}
    truth = {name: added([name]) for name in placements} | {ALL: added(placements)}
    return World([tables], truth, [study])


class Store:
    def __init__(self, users: int, seed: int, strength: float) -> None:
        rng = np.random.default_rng([seed, 81])
        self.users, self.seed, self.strength, self.day = users, seed, strength, 0
        self.age = rng.integers(18, 80, users)
        self.online, self.wealth = rng.standard_normal((2, users))
        self.is_held_out = rng.random(users) < HOLDOUT_SHARE
        self.stock = {name: np.zeros(users) for name in FADES_IN_DAYS}
        self.served_at = {name: np.full(users, -99.0 * DAY) for name in COSTS}
        self.looks = np.zeros((MONTH_DAYS, users), np.int8)
        self.spent, self.bought_at = np.zeros(users), np.full(users, -99.0 * DAY)
        self.is_shopping = np.zeros(users, bool)
        self.expected = np.zeros(2)
        """Purchases so far, and their value."""
        self._running: Collection[str] = ()
        self._logs: dict[str, list[pd.DataFrame]] | None = None

    def live(
        self,
        until_day: int,
        running: Collection[str],
        logs: dict[str, list[pd.DataFrame]] | None = None,
    ) -> Store:
        self._running, self._logs = running, logs
        while self.day < until_day:
            self._live_a_day(np.random.default_rng([self.seed, 82, self.day]))
            self.day += 1
        self._logs = None
        return self

    def _live_a_day(self, rng: np.random.Generator) -> None:
        count, everyone, midnight = self.users, np.arange(self.users), self.day * DAY
        stays, starts = rng.random(count) > 0.15, rng.random(count) < 0.03
        self.is_shopping = np.where(self.is_shopping, stays, starts)
        morning, mail_dice = np.full(count, midnight + 8 * HOUR), rng.random(count)
        if self.day % 7 == 2:
            chance = expit(-1.2 + 0.35 * np.log1p(self.spent))
            self._serve("weekly_mail", everyone, morning, mail_dice < chance)
        if self.day in COUPON_DAYS:
            self._serve("coupon", everyone, morning, mail_dice < np.where(self.age < 40, 0.5, 0.25))

        # Dice are thrown for everyone who might come, so that a replay throws the same ones.
        visit_chance = 0.6 * expit(-1.3 + 0.9 * self.online + 0.7 * self.is_shopping)
        visit_dice = rng.random(count) / visit_chance
        user = np.flatnonzero(visit_dice < 1 + self.strength * 2)
        second = midnight + rng.integers(9 * HOUR, 21 * HOUR, len(user))
        pages = rng.geometric(0.25, len(user)).clip(max=MOST_PAGES)
        follow_dice, has_looked = rng.random(len(user)), np.zeros(len(user), bool)
        pull = self._boost("weekly_mail", 1, user, second)
        comes = visit_dice[user] < pull * self._boost("basket_mail", 0.5, user, second)
        for depth in range(MOST_PAGES):
            dice = rng.random((7, (pages > depth).sum()))[:, comes[pages > depth]]
            on = comes & (pages > depth)
            second[on] += (60 + 340 * dice[0]).astype(int)
            has_looked[on] |= self._view(user[on], second[on], dice[1:])
        left_a_basket = has_looked & (self.bought_at[user] < midnight)
        self._serve("basket_mail", user, second + HOUR, left_a_basket & (follow_dice < 0.5))

    def _view(self, user: Integers, second: Integers, dice: Floats) -> Flags:
        """One page for each of these users. Returns whether it was a product's."""
        is_keen, shown_at = self.is_shopping[user], second + 1
        is_product: Flags = dice[0] < np.where(is_keen, 0.35, 0.03)
        self._log("activity", user, second, category=np.where(is_product, "product", "content"))
        looks = self.looks[max(self.day - 7, 0) : self.day + 1, user].sum(axis=0).clip(max=3)
        is_due = second >= self.bought_at[user] + 7 * DAY
        self._serve("retargeting", user, shown_at, dice[1] < expit(-3.2 + 0.7 * looks) * is_due)
        self._serve("run_of_site", user, shown_at, dice[2] < 0.125)
        if self.day in MONTH:
            chance = np.where(is_keen, 0.2, 0.02) * ~self.is_held_out[user]
            self._serve("smart_bidding", user, shown_at, dice[3] < chance)
        self.looks[self.day, user] += is_product

        days_since_coupon = (second - self.served_at["coupon"][user]) / DAY
        coupon = np.select([days_since_coupon < 3, days_since_coupon < 7], [0.4, -0.3])
        chance = (
            0.006
            * np.where(is_keen, 5, 1)
            * np.where(self.age[user] < 40, 1.3, 1)
            * self._boost("retargeting", 0.8, user, shown_at)
            * self._boost("basket_mail", 0.5, user, second)
            * self._boost("smart_bidding", 0.5, user, shown_at)
            * (1 + self.strength * coupon)
        )
        basket, buys = np.exp(3.5 + 0.6 * self.wealth[user]), dice[4] < chance
        self.expected += chance.sum(), chance @ basket
        value = (basket * (0.5 + dice[5]))[buys].round(2)
        self._log("outcomes", user[buys], second[buys] + 20, outcome="purchase", value=value)
        self.bought_at[user[buys]] = second[buys]
        self.spent[user[buys]] += value
        return is_product

    def _serve(self, placement: str, user: Integers, second: Integers, is_shown: Flags) -> None:
        if placement in self._running:
            user, second = user[is_shown], second[is_shown]
            self._log("impressions", user, second, placement=placement, cost=COSTS[placement])
            if placement in self.stock:
                self.stock[placement][user] = self._left(placement, user, second) + 1
            self.served_at[placement][user] = second

    def _left(self, placement: str, user: Integers, second: Integers) -> Floats:
        days = (second - self.served_at[placement][user]) / DAY
        return np.asarray(self.stock[placement][user] * np.exp(-days / FADES_IN_DAYS[placement]))

    def _boost(self, placement: str, most: float, user: Integers, second: Integers) -> Floats:
        return 1 + self.strength * most * (1 - np.exp(-self._left(placement, user, second)))

    def _log(self, table: str, user: Integers, second: Integers, **columns: Any) -> None:
        if self._logs is not None:
            self._logs[table].append(timeline.month_events(user, second, **columns))
