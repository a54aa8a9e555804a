"""Placements of the shop, each served or logged as some real one is."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit

from adlift.arrays import Integers
from adlift.simulation.shop import BEFORE, DAYS, SALE_DAY, SECONDS_TO_BUY, Shop, Shown
from adlift.simulation.timeline import DAY, HOUR
from adlift.simulation.world import World

MINUTE = 60
Placement = Callable[[Shop], Shown]


def plain(shop: Shop, lag: Any = 1) -> Shown:
    """On the pages of those who looked at products."""
    return shop.after_page(expit(-4.2 + 0.6 * shop.looks(shop.user, shop.second)), lag)


def lazy_loaded(shop: Shop) -> Shown:
    """Logged when it scrolls into view."""
    return plain(shop, shop.rng.integers(5, 55, len(shop.user)))


def every_tenth_page(shop: Shop) -> Shown:
    return shop.after_page(0.1)


def sale_day(shop: Shop) -> Shown:
    return shop.after_page(np.where(shop.day == SALE_DAY, 0.15, 0.003))


def abandoned_basket(shop: Shop, lag: Any = HOUR) -> Shown:
    """A mail after six in ten of the visits with a product view and no purchase."""
    left_basket = shop.is_last & shop.in_visit(shop.is_product) & ~shop.in_visit(shop.buys)
    return shop.after_page(0.6 * left_basket, lag)


def slow_follow_up(shop: Shop) -> Shown:
    """The same mail, from a queue that takes one to three hours."""
    return abandoned_basket(shop, shop.rng.integers(HOUR, 3 * HOUR, len(shop.user)))


def next_morning_mail(shop: Shop) -> Shown:
    """The same mail, from a batch at eight."""
    return abandoned_basket(shop, (shop.day + 1) * DAY + 8 * HOUR - shop.second)


def thank_you_coupon(shop: Shop) -> Shown:
    return shop.after_page(0.4 * shop.buys, SECONDS_TO_BUY + 2)


def sign_up_offer(shop: Shop) -> Shown:
    """Mailed about ten minutes after half of the sign-ups."""
    lag = SECONDS_TO_BUY + shop.rng.integers(8 * MINUTE, 12 * MINUTE, len(shop.user))
    return shop.after_page(0.5 * shop.signs_up, lag)


def welcome_back(shop: Shop) -> Shown:
    """On the first page after a week away."""
    views = shop.in_week_before(np.ones(len(shop.user), bool), shop.user, shop.second)
    return shop.after_page(0.3 * (views == 0), 3)


def on_and_off_site(shop: Shop) -> Shown:
    """On the pages after a wait with a long tail, and on other sites at any time."""
    on = plain(shop, 1 + shop.rng.lognormal(1.5, 1, len(shop.user)).astype(int))
    user = shop.rng.integers(0, shop.count, 20 * shop.count)
    second = shop.rng.integers(BEFORE * DAY, DAYS * DAY, len(user))
    wins = shop.rng.random(len(user)) < expit(-5 + 0.9 * shop.looks(user, second))
    return _sent(np.append(on.user, user[wins]), np.append(on.second, second[wins]))


def weekly_mail(shop: Shop) -> Shown:
    """Each send takes twenty minutes."""
    user = np.tile(np.arange(shop.count), 4)
    second = np.repeat((BEFORE + 2 + 7 * np.arange(4)) * DAY + 9 * HOUR + 30 * MINUTE, shop.count)
    sent = shop.rng.random(len(user)) < expit(-1.5 + 0.9 * shop.looks(user, second))
    return _sent(user[sent], second[sent] + shop.rng.integers(0, 20 * MINUTE, sent.sum()))


def big_spender_mail(shop: Shop) -> Shown:
    day = BEFORE + 14
    spent = np.bincount(shop.user, shop.value * shop.buys * (shop.day < day), shop.count)
    chance = np.where(spent > 50, 0.7, np.where(spent > 0, 0.1, 0.03))
    user = np.flatnonzero(shop.rng.random(shop.count) < chance)
    return _sent(user, np.full(len(user), day * DAY + 5 * HOUR))


def hidden_score(shop: Shop) -> Shown:
    """The ad server knows who is shopping. No method can get this right from the logs alone."""
    return shop.after_page(np.where(shop.is_keen, 0.06, 0.015))


def device_clocks(shop: Shop) -> Shown:
    """Stamped by the user's device, which is some seconds fast or slow."""
    shown, error = plain(shop), shop.rng.normal(0, 15, shop.count).astype(int)
    return replace(shown, logged=shown.second + error[shown.user])


def _sent(user: Integers, second: Integers) -> Shown:
    return Shown(user, second, second)


def _logged(clock: Callable[[Integers], Integers]) -> Placement:
    """Served as `plain` is, and only logged differently."""

    def placement(shop: Shop) -> Shown:
        shown = plain(shop)
        return replace(shown, logged=clock(shown.second))

    return placement


PLACEMENTS: dict[str, Placement] = {
    "plain": plain,
    "lazy_loaded": lazy_loaded,
    "every_tenth_page": every_tenth_page,
    "sale_day": sale_day,
    "welcome_back": welcome_back,
    "on_and_off_site": on_and_off_site,
    "abandoned_basket": abandoned_basket,
    "slow_follow_up": slow_follow_up,
    "next_morning_mail": next_morning_mail,
    "thank_you_coupon": thank_you_coupon,
    "sign_up_offer": sign_up_offer,
    "weekly_mail": weekly_mail,
    "big_spender_mail": big_spender_mail,
    "logged_early": _logged(lambda second: second - 11),
    "device_clocks": device_clocks,
    "to_the_minute": _logged(lambda second: second // MINUTE * MINUTE),
    "to_the_nearest_quarter": _logged(lambda second: (second + 450) // 900 * 900),
    "to_the_hour": _logged(lambda second: second // HOUR * HOUR),
    "to_the_day": _logged(lambda second: second // DAY * DAY),
    "zone_behind": _logged(lambda second: second - 5 * HOUR),
    "zone_ahead": _logged(lambda second: second + 2 * HOUR),
    "hidden_score": hidden_score,
}


def build(names: list[str], lift: float, count: int, seed: int) -> World:
    """The shop with these placements, of which the first raises purchases by the share `lift`."""
    shop = Shop(count, seed)
    return shop.world({name: PLACEMENTS[name](shop) for name in names}, lift)
