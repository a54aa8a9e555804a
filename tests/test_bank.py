"""The quick version of the bank: whole runs on shops with one trouble each, in one set of logs."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from adlift.simulation.placements import PLACEMENTS
from adlift.simulation.shop import BEFORE, Shop, Shown
from adlift.simulation.timeline import DAY, HOUR
from tests.logs import save_logs

pytestmark = pytest.mark.slow

USERS, LIFT = 10_000, 1.0
WORKING = ["lazy_loaded", "abandoned_basket", "to_the_minute", "ten_offers"]
IDLE = ["thank_you_coupon", "big_spender_mail"]


def sent(user, day):
    second = (BEFORE + day) * DAY + 9 * HOUR + np.arange(len(user)) % 1200
    return Shown(user, second, second)


def ten_offers(shop):
    """Sent at once and at random, at most one to a user. The other nine work twice as well."""
    offer = shop.rng.choice(11, shop.count, p=[0.25, *[0.06] * 9, 0.21])
    others = {f"offer {n}": sent(np.flatnonzero(offer == n), 3) for n in range(1, 10)}
    since = shop.second - (BEFORE + 3) * DAY - 9 * HOUR
    got_other = (offer[shop.user] % 10 > 0) & (since > 0) & (since < 7 * DAY)
    shop.reluctance = shop.reluctance / np.where(got_other, 4 + 8 * LIFT, 4)
    shop.buys = shop.reluctance < 1
    return {"ten_offers": sent(np.flatnonzero(offer == 0), 3), **others}


def daily_sends(shop):
    """Keen users are soon all reached, and the others seldom."""
    user, day = np.divmod(np.arange(shop.count * 28), 28)
    chosen = shop.rng.random(len(user)) < expit(np.where(shop.age[user] < 50, 0.5, -4))
    return {"daily_sends": sent(user[chosen], day[chosen])}


def whale(tables):
    first = tables["impressions"].sort_values("event_at").iloc[:1]
    order = first[["user_id"]].assign(event_at=first.event_at + pd.Timedelta("1h"))
    return {"outcomes": order.assign(outcome="purchase", value=500_000.0)}


def blockers(tables):
    """Six users browse products all day and buy twice a day, and no ad reaches them."""
    times = pd.date_range("2026-02-20", "2026-03-28", freq="97min")
    views = pd.DataFrame({"user_id": USERS + np.arange(6)}).merge(
        pd.DataFrame({"event_at": times}), how="cross"
    )
    orders = views[::8].assign(event_at=views.event_at + pd.Timedelta("55s"))
    return {
        "users": pd.DataFrame({"user_id": USERS + np.arange(6), "age": 30}),
        "activity": views.assign(category="product"),
        "outcomes": orders.assign(outcome="purchase", value=50.0),
    }


SERVED = {"ten_offers": ten_offers, "daily_sends": daily_sends}
ADDED = {"whale": whale, "blockers": blockers}


@pytest.fixture(scope="module")
def built(project):
    logs, studies, truth = [], [], {}
    for seed, name in enumerate([*WORKING, *IDLE, *ADDED, "daily_sends"]):
        shop = Shop(USERS, seed)
        placement = PLACEMENTS.get(name, PLACEMENTS["plain"])
        shown = SERVED[name](shop) if name in SERVED else {name: placement(shop)}
        world = shop.world(shown, LIFT if name in WORKING else 0)
        (tables,) = world.blocks
        for log, rows in ADDED.get(name, lambda _: {})(tables).items():
            tables[log] = pd.concat([tables[log], rows])
        tables["users"]["shop"] = name
        logs.append({k: v.assign(user_id=v.user_id + seed * 10**6) for k, v in tables.items()})
        studies.append(world.studies[0] | {"eligible": f"shop = '{name}'"})
        truth |= world.truth
    tables = {log: pd.concat(each[log] for each in logs) for log in logs[0]}
    project.run(studies, adlift_complete_through="2026-03-28", **save_logs(project, tables))
    project.truth = truth
    return project


@pytest.mark.parametrize("metric", ["conversions", "value"])
@pytest.mark.parametrize("name", [*WORKING, *IDLE])
def test_a_placement_gets_its_truth(built, name, metric):
    row = built.row("estimates", study=name, metric=metric, estimator="doubly_robust")
    assert abs(np.log(row.amplifier / built.truth[name][metric])) < 3 * row.log_amplifier_se


@pytest.mark.parametrize("name", WORKING)
def test_a_true_effect_is_published_and_told_from_none(built, name):
    row = built.row("lift", study=name, metric="conversions")
    assert row.amplifier_low > 1.1, row.reason


def test_one_huge_order_withholds_the_value_and_nothing_else(built):
    value = built.row("lift", study="whale", metric="value")
    assert (value.verdict, value.reason[:14]) == ("fail", "One user holds")
    assert built.row("lift", study="whale", metric="conversions").verdict == "pass"


@pytest.mark.parametrize("metric", ["converters", "conversions", "value"])
def test_users_who_block_the_ad_stand_in_for_no_one(built, metric):
    row = built.row("lift", study="blockers", metric=metric)
    assert row.amplifier_low < 1 < row.amplifier_high < 1.7, row.reason


def test_a_window_that_no_control_outlasts_is_withheld(built):
    lift = built.table("lift", study="daily_sends")
    assert set(lift.verdict) == {"fail"}
    assert lift.reason.str.contains("shorten window_days").all()


def test_the_checks_keep_what_was_found_for_the_report(built):
    found = built.row("checks", study="abandoned_basket", check_name="timing")
    assert (found.status, "served 1 hour after" in found.message) == ("pass", True)
