"""What the logs are found to say of each placement of the shop, whose lags are known."""

import numpy as np
import pandas as pd
import pytest

from adlift.simulation.placements import PLACEMENTS
from adlift.simulation.shop import Shop
from tests.logs import FINDINGS, WORK, alarms, findings, of_study, save_logs

FOUND = {
    "plain": "served 1 second after a page view",
    "lazy_loaded": "served 5 to 54 seconds after a page view",
    "abandoned_basket": "served 1 hour after a page view",
    "thank_you_coupon": 'served 2 seconds after the outcome "purchase"',
    "sign_up_offer": 'served 8 to 12 minutes after the outcome "newsletter"',
    "logged_early": "logged 10 seconds before a page view or other activity, so its clock runs",
    "to_the_minute": "served in the same minute as a page view",
    "to_the_hour": "served in the same hour as a page view",
    "to_the_day": "served in the same day as a page view",
    "weekly_mail": "follows no logged event",
    "next_morning_mail": "follows no logged event",
    "brings_visits": "follows no logged event",
}
WRONG_ZONES = {
    "zone_behind": ("logged 5 hours before", "timezone: Etc/GMT+5 on adlift_impressions"),
    "zone_ahead": ("logged 2 hours after", "if the delay is real, confirm its zone"),
    "summer_time": ("hours before", "timezone: America/New_York on adlift_impressions"),
}


@pytest.fixture(scope="module")
def world():
    """Beside the bank: an ad in New York's time, and a mail that brings 40% in ten minutes."""
    shop = Shop(6_000, seed=7)
    shown = {name: PLACEMENTS[name](shop) for name in FOUND | WRONG_ZONES if name in PLACEMENTS}
    shown["brings_visits"] = PLACEMENTS["big_spender_mail"](shop)
    shown["summer_time"] = PLACEMENTS["plain"](shop)
    world = shop.world(shown, lift=0)
    (tables,) = world.blocks
    ads = tables["impressions"].reset_index(drop=True)
    in_new_york = ads.event_at.dt.tz_localize("UTC").dt.tz_convert("America/New_York")
    ads.loc[ads.placement == "summer_time", "event_at"] = in_new_york.dt.tz_localize(None)
    came = ads[ads.placement == "brings_visits"].sample(frac=0.4, random_state=0)
    visits = came[["user_id"]].assign(event_at=came.event_at + pd.Timedelta("10min"))
    activity = pd.concat([tables["activity"], visits.assign(category="content")])
    return tables | {"impressions": ads, "activity": activity}, world.studies


def build(project, tables, studies, **zones):
    variables = save_logs(project, tables)
    for name, zone in zones.items():
        variables[f"adlift_{name}"]["timezone"] = zone
    selected = [*FINDINGS, "+adlift_int_log_chances"]
    project.dbt("run", "--select", *selected, variables=variables | {"adlift_studies": studies})
    return project


@pytest.fixture(scope="module")
def built(project, world):
    return build(project, *world)


def timing(project, study):
    found = findings(project, study).query("check_name == 'timing'")
    return found[found.subject.str.startswith(study)].sort_values("subject").iloc[0]


@pytest.mark.parametrize("name", FOUND)
def test_the_checks_say_when_a_placement_is_served(built, name):
    assert timing(built, name).status == "pass"
    assert FOUND[name] in timing(built, name).message


@pytest.mark.parametrize("name", WRONG_ZONES)
def test_another_zone_fails_with_its_offset_and_a_zone_that_explains_it(built, name):
    assert timing(built, name).status == "fail"
    assert all(words in timing(built, name).message for words in WRONG_ZONES[name])


def test_only_coarse_rounding_warns(built):
    assert "only to the hour" in alarms(built, "to_the_hour")["rounded_times", ""].message
    assert alarms(built, "to_the_minute") == alarms(built, "plain") == {}


def test_time_zero_is_the_impressions_own_and_never_before_its_trigger(built):
    arrivals = built.query(f"from {WORK}_int_log_arrivals").groupby("placement")
    late = arrivals.apply(lambda rows: np.unique(rows.time_zero - rows.event_at).tolist())
    assert late["lazy_loaded"] == late["thank_you_coupon"] == late["brings_visits"] == [0]
    assert late["logged_early"] == [10_000_001]


def test_each_trigger_event_is_one_chance_at_an_exposed_lag(built, world):
    chances = of_study(built, "log_chances", "lazy_loaded").query("source_key != 0")
    assert not chances.duplicated(["user_key", "trigger_at"]).any()
    lags = ((chances.time_zero - chances.trigger_at) / 1e6).groupby(chances.is_exposed)
    assert list(lags.min()) + list(lags.max()) == [5, 5, 54, 54]
    assert lags.mean()[False] == pytest.approx(lags.mean()[True], abs=0.3)


def test_a_relations_timezone_puts_its_clock_right_and_shows_orders_in_another(
    fresh_project, world
):
    tables, studies = world
    ads = tables["impressions"].query("placement == 'summer_time'")
    studies = [study for study in studies if study["name"] == "summer_time"]
    zones = {"impressions": "America/New_York", "outcomes": "Asia/Tokyo"}
    build(fresh_project, tables | {"impressions": ads}, studies, **zones)
    assert "served 1 second after" in timing(fresh_project, "summer_time").message
    orders = alarms(fresh_project, "summer_time")["timing", "purchase (outcome)"]
    assert (orders.status, "timezone: UTC on adlift_outcomes" in orders.message) == ("fail", True)
