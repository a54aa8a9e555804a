"""Browsing as single page views, many on some days."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from adlift.arrays import Flags, Integers
from adlift.simulation.timeline import DAY, DAYS, HOUR, shopping_spells

NEVER = 10**9


@dataclass(frozen=True)
class Moments:
    """Things that each happen to one of `user_count` users at one second."""

    user_count: int
    user: Integers
    second: Integers

    @property
    def order(self) -> Integers:
        """A key that sorts by user, then by time."""
        return self.user * DAYS * DAY + self.second

    def first(self, among: Flags | slice = slice(None)) -> Integers:
        """Each user's earliest second, or NEVER."""
        earliest = np.full(self.user_count, NEVER)
        np.minimum.at(earliest, self.user[among], self.second[among])
        return earliest


@dataclass(frozen=True)
class PageViews(Moments):
    """Sorted by user and time, and at least ten seconds apart."""

    is_shopping: Flags
    is_autos: Flags

    def autos_in_week_before(self, moments: Moments) -> Integers:
        so_far = np.concatenate([[0], np.cumsum(self.is_autos)])
        week_ago = moments.order - np.minimum(moments.second, 7 * DAY)
        now, then = (np.searchsorted(self.order, key) for key in (moments.order, week_ago))
        count: Integers = so_far[now] - so_far[then]
        return count


def draw_page_views(rng: np.random.Generator, count: int) -> PageViews:
    online = rng.standard_normal(count)
    shopping = shopping_spells(rng, DAYS, count)
    day, user = np.nonzero(rng.random((DAYS, count)) < expit(-1.5 + 0.9 * online + 0.7 * shopping))
    pages = 1 + rng.poisson(rng.lognormal(0.7, 1.0, len(user)).clip(max=60))
    arrival = np.repeat(day * DAY + rng.integers(6 * HOUR, 18 * HOUR, len(user)), pages)
    views = Moments(
        count, np.repeat(user, pages), arrival + 10 * rng.integers(0, 1_800, pages.sum())
    )
    _, distinct = np.unique(views.order, return_index=True)
    is_shopping = np.repeat(shopping[day, user], pages)[distinct]
    is_autos = rng.random(len(distinct)) < np.where(is_shopping, 0.35, 0.02)
    return PageViews(count, views.user[distinct], views.second[distinct], is_shopping, is_autos)
