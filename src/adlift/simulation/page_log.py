"""Event logs in which every page view is a chance to see the banner, to buy and to sign up.

A long day online brings all three. The banner retargets recent shoppers, stops once a user has
bought, and goes on after the study ends. It does not change sign-ups. The truth replays the same
dice without the banner.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from adlift.arrays import Flags, Integers
from adlift.simulation import timeline
from adlift.simulation.page_views import NEVER, Moments, PageViews, draw_page_views
from adlift.simulation.timeline import DAY, DAYS, FLIGHT, WINDOW_DAYS
from adlift.simulation.world import Json, Tables, World, ratio

BANNER_BOOST = 1.4
SECONDS_TO_AD, SECONDS_TO_OUTCOME = 1, 8
OFF_SITE_SLOTS_PER_USER = 40


@dataclass(frozen=True)
class Serving:
    """Where the banner runs, whom it seeks, and whether its clicks are logged."""

    on_news_pages: bool = True
    off_site: bool = False
    base_log_odds: float = -4.6
    targets_audience: bool = False
    logs_clicks: bool = False


SERVINGS = {
    "page_log": Serving(),
    "off_site_log": Serving(on_news_pages=False, off_site=True),
    "mixed_log": Serving(off_site=True, base_log_odds=-5.3),
    "audience_log": Serving(targets_audience=True, base_log_odds=-5.3),
    "click_log": Serving(logs_clicks=True),
}


@dataclass(frozen=True)
class _Replay:
    """A campaign as it ran. By user: first exposure, and the first purchase in its window."""

    impressions: Moments
    buys: Flags
    exposed_at: Integers
    bought_at: Integers
    buys_anyway: Flags

    @property
    def amplifier(self) -> float | None:
        return ratio((self.bought_at < NEVER).sum(), self.buys_anyway.sum())


def build(serving: Serving, count: int, seed: int) -> World:
    rng = np.random.default_rng([seed, 4])
    age = rng.integers(18, 80, count)
    views = draw_page_views(rng, count)
    joined_at = _audience(rng, count) if serving.targets_audience else np.full(count, NEVER)
    replay = _run_campaign(rng, serving, views, age < 40, joined_at)
    tables = {"users": pd.DataFrame({"user_id": np.arange(count), "age": age})}
    tables |= _logs(rng, views, replay)
    truth: Json = {"uplift": {"purchase": replay.amplifier, "newsletter": 1.0}}
    if serving.targets_audience:
        members = np.flatnonzero(joined_at < NEVER)
        tables["audiences"] = timeline.events(
            members, joined_at[members], audience=timeline.AUDIENCE
        )
    study = timeline.banner_study(["age"])
    if serving.logs_clicks:
        clicked = _click(rng, replay)
        tables["impressions"]["clicked"] = clicked
        truth["clicks"] = {"banner": _click_truth(replay, clicked)}
        study["click"] = "clicked"
    return World([tables], truth, [study])


def _audience(rng: np.random.Generator, count: int) -> Integers:
    """When each user joins: a fifth do, before or during the campaign, unseen in their browsing."""
    return np.where(rng.random(count) < 0.2, rng.integers(-DAYS * DAY, DAYS * DAY, count), NEVER)


def _ad_slots(
    rng: np.random.Generator, serving: Serving, views: PageViews
) -> tuple[Moments, Flags]:
    """Every moment at which some ad is shown, and whether the banner may fill it."""
    count, sources = views.user_count, []
    if serving.on_news_pages:
        sources.append((views.user, views.second, ~views.is_autos))
    if serving.off_site:
        slots = OFF_SITE_SLOTS_PER_USER * count
        user, second = rng.integers(0, count, slots), 10 * rng.integers(0, DAYS * DAY // 10, slots)
        # Other sites can retarget only a user whom the logged pages have seen.
        sources.append((user, second + 4, second + 4 > views.first()[user]))
    user, second, fits = (np.concatenate(column) for column in zip(*sources, strict=True))
    return Moments(count, user, second), fits & (second >= FLIGHT.start * DAY)


def _run_campaign(
    rng: np.random.Generator, serving: Serving, views: PageViews, young: Flags, joined_at: Integers
) -> _Replay:
    appetite = 0.002 * np.where(views.is_shopping, 5, 1) * np.where(young[views.user], 1.3, 1)
    appetite *= np.where(views.second > joined_at[views.user], 3, 1)
    reluctance = rng.random(len(appetite)) / appetite

    slots, fits = _ad_slots(rng, serving, views)
    recent = np.minimum(views.autos_in_week_before(slots), 3)
    log_odds = serving.base_log_odds + 0.6 * recent + 0.4 * young[slots.user]
    log_odds += 2.0 * (slots.second > joined_at[slots.user])
    wins = fits & (rng.random(len(fits)) < expit(log_odds))

    def served_until(buys: Flags) -> Flags:
        stops_at = views.first(buys)[slots.user] + SECONDS_TO_OUTCOME
        served: Flags = wins & (slots.second < stops_at)
        return served

    exposed_at = slots.first(served_until(reluctance < 1))
    since = views.second - exposed_at[views.user]
    in_window = (since >= 0) & (since < WINDOW_DAYS * DAY)
    buys = reluctance < np.where(in_window, BANNER_BOOST, 1)
    served = served_until(buys)
    counted = in_window & (exposed_at[views.user] < FLIGHT.stop * DAY)
    return _Replay(
        impressions=Moments(views.user_count, slots.user[served], slots.second[served]),
        buys=buys,
        exposed_at=exposed_at,
        bought_at=views.first(counted & buys),
        buys_anyway=views.first(counted & (reluctance < 1)) < NEVER,
    )


def _logs(rng: np.random.Generator, views: PageViews, replay: _Replay) -> Tables:
    outcomes = {"purchase": replay.buys, "newsletter": rng.random(len(views.user)) < 0.003}
    category = np.where(views.is_autos, "autos", "news")
    return {
        "activity": timeline.events(views.user, views.second, category=category),
        "impressions": timeline.events(
            replay.impressions.user,
            replay.impressions.second + SECONDS_TO_AD,
            placement="banner",
            cost=timeline.IMPRESSION_COST,
        ),
        "outcomes": pd.concat(
            timeline.events(views.user[rows], views.second[rows] + SECONDS_TO_OUTCOME, outcome=name)
            for name, rows in outcomes.items()
        ),
    }


def _click(rng: np.random.Generator, replay: _Replay) -> Flags:
    """The ad works only through clicks, so everyone it persuades clicks on its first showing."""
    user = replay.impressions.user
    is_first = replay.impressions.second == replay.exposed_at[user]
    persuaded = (replay.bought_at < NEVER) & ~replay.buys_anyway
    by_chance = rng.random(len(user)) < np.where(replay.buys_anyway[user], 0.25, 0.05)
    clicked: Flags = by_chance | (is_first & persuaded[user])
    return clicked


def _click_truth(replay: _Replay, clicked: Flags) -> Json:
    converted = (replay.impressions.first(clicked) <= replay.bought_at) & (replay.bought_at < NEVER)
    free_riders = (converted & replay.buys_anyway).sum()
    exposed = (replay.exposed_at < FLIGHT.stop * DAY).sum()
    return {
        "cvr": ratio(converted.sum(), exposed),
        "tcvr": ratio(converted.sum() - free_riders, exposed),
        "free_rider_share": ratio(free_riders, converted.sum()),
    }
