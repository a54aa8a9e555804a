"""A site whose placements all run on its pages, in ways that strain a portfolio's model.

No placement changes what is served later, so the truth is a plain difference of expected purchases.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from adlift.arms import ALL
from adlift.arrays import Flags, Floats
from adlift.simulation import timeline
from adlift.simulation.timeline import DAY, HOUR, MONTH, MONTH_DAYS, WINDOW_DAYS
from adlift.simulation.world import Json, World

FADES_IN = 1.2 * DAY


@dataclass(frozen=True)
class Placement:
    share: float
    """Of pages, about."""
    aim: float
    """Added to its log odds on the day of a product view."""
    effect: float
    """A factor's most, less 1; or where effects add, the chance that it causes a purchase."""


@dataclass(frozen=True)
class Site:
    placements: dict[str, Placement]
    pages_a_visit: float = 4
    visits: float = -1.7
    """A usual user's log odds of coming on a day."""
    appetite: float = 0.008
    effects_add: bool = False


SITES = {
    "adding_ads": Site(
        {
            "aimed": Placement(0.04, 2, 0.03),
            "broad": Placement(0.1, 0, 0.01),
            "idle": Placement(0.05, 1, 0),
        },
        effects_add=True,
    ),
    "heavy_ads": Site(
        {"banner": Placement(0.35, 0.7, 0.4), "idle": Placement(0.2, 0.5, 0)},
        pages_a_visit=10,
        visits=1,
        appetite=0.01,
    ),
    "many_ads": Site(
        {
            f"ad_{rank:02}": Placement(0.1 / rank**1.8, rank % 3, 0.5 * (rank % 2))
            for rank in range(1, 41)
        }
    ),
}


def build(site: Site, users: int, seed: int) -> World:
    rng = np.random.default_rng([seed, 91])
    age, (online, wealth) = rng.integers(18, 80, users), rng.standard_normal((2, users))
    pages = _pages(rng, site, online)
    user, second = pages["user"].to_numpy(), pages["second"].to_numpy()
    has_looked = pages.groupby("visit")["is_product"].cummax().to_numpy()
    shown = {
        name: rng.random(len(pages)) < expit(np.log(each.share) + each.aim * has_looked)
        for name, each in site.placements.items()
    }
    appetite = site.appetite * np.where(pages["is_keen"], 5, 1) * np.where(age[user] < 40, 1.3, 1)
    basket = np.exp(3.5 + 0.6 * wealth[user])

    def lift(name: str, until_day: int) -> Floats:
        """On each page: a factor on its purchases, or the purchases that its impression adds."""
        seen, effect = shown[name] & (second < until_day * DAY), site.placements[name].effect
        if site.effects_add or not effect:
            return np.asarray(seen * effect + (not site.effects_add))
        growth = np.exp(second / FADES_IN)
        stock = pd.Series(seen * growth).groupby(user).cumsum().to_numpy() / growth
        return np.asarray(1 + effect * stock / (1 + stock))

    as_run = {name: lift(name, MONTH_DAYS) for name in shown}

    def expected(stopped: list[str], day: int) -> Floats:
        lifts = (as_run | {name: lift(name, day) for name in stopped}).values()
        return np.asarray(sum(lifts) if site.effects_add else appetite * np.prod([*lifts], axis=0))

    def added(stopped: list[str]) -> Json:
        purchases = expected(stopped, MONTH.stop) - expected(stopped, MONTH.start)
        return {"conversions": purchases.sum(), "value": purchases @ basket}

    def purchases(buys: Flags, delay: Floats) -> pd.DataFrame:
        value = (basket[buys] * (0.5 + rng.random(buys.sum()))).round(2)
        at = (second + 20 + delay.astype(int))[buys]
        rows = timeline.month_events(user[buys], at, outcome="purchase", value=value)
        return rows[at < MONTH_DAYS * DAY]

    dice, chance = rng.random((2, len(pages))), expected([], 0)
    bought = [purchases(dice[0] < (appetite if site.effects_add else chance), 0 * chance)]
    if site.effects_add:
        delay = rng.exponential(FADES_IN, len(pages)) % ((WINDOW_DAYS - 1) * DAY)
        bought.append(purchases(dice[1] < chance, delay))
    category = np.where(pages["is_product"], "product", "content")
    tables = {
        "users": pd.DataFrame({"user_id": np.arange(users), "age": age}),
        "activity": timeline.month_events(user, second, category=category),
        "impressions": pd.concat(
            timeline.month_events(user[seen], second[seen] + 1, placement=name, cost=0.02)
            for name, seen in shown.items()
        ),
        "outcomes": pd.concat(bought),
    }
    truth = {name: added([name]) for name in shown} | {ALL: added([*shown])}
    return World([tables], truth, [timeline.portfolio_study(["age"])])


def _pages(rng: np.random.Generator, site: Site, online: Floats) -> pd.DataFrame:
    """In the order of time for each user."""
    is_shopping = timeline.shopping_spells(rng, MONTH_DAYS, len(online))
    comes = rng.random(is_shopping.shape) < expit(site.visits + 0.9 * online + 0.7 * is_shopping)
    day, user = np.nonzero(comes)
    visit = np.repeat(np.arange(len(user)), rng.geometric(1 / site.pages_a_visit, len(user)))
    arrival = day * DAY + rng.integers(6 * HOUR, 16 * HOUR, len(user))
    elapsed = pd.Series(rng.integers(60, 400, len(visit))).groupby(visit).cumsum()
    is_keen = is_shopping[day, user][visit]
    return pd.DataFrame(
        {
            "visit": visit,
            "user": user[visit],
            "second": arrival[visit] + elapsed,
            "is_keen": is_keen,
            "is_product": rng.random(len(visit)) < np.where(is_keen, 0.35, 0.03),
        }
    )
