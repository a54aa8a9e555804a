"""Logs as they really come must give the clean log's cohort, or say what is wrong with them."""

import re

import duckdb
import numpy as np
import pandas as pd
import pytest
import yaml

from adlift.simulation import simulate
from harness.project import ROOT, Project
from tests.logs import alarms, build_cohorts, chances, of_study, problem, save_logs

DAY = pd.Timedelta(days=1)
TARGETED = ["autos_0", "autos_1", "autos_2"]


@pytest.fixture(scope="module")
def world():
    """The page log with 200 categories. The banner targets three that are not the largest."""
    world = simulate("page_log", 3_000)
    rng, activity = np.random.default_rng(0), world.tables["activity"]
    size = len(activity)
    section = np.where(
        rng.random(size) < 0.9, rng.integers(0, 20, size), rng.integers(20, 197, size)
    )
    section = np.where(activity.category == "autos", rng.integers(0, 3, size), section)
    activity["category"] += "_" + section.astype(str)
    outcomes = world.tables["outcomes"].reset_index(drop=True)
    world.tables["outcomes"] = outcomes.assign(value=12.5 * (outcomes.outcome == "purchase"))
    for table in world.tables.values():
        table["user_id"] += 1
    return world


def build(tmp_path_factory, tables, studies, **variables):
    project = Project(tmp_path_factory.mktemp("logs"))
    build_cohorts(project, {**save_logs(project, tables), "adlift_studies": studies, **variables})
    return project


@pytest.fixture(scope="module")
def clean(tmp_path_factory, world):
    return build(tmp_path_factory, world.tables, world.studies)


@pytest.fixture(scope="module")
def messy(tmp_path_factory, world):
    activity, impressions, outcomes = (
        world.tables[k] for k in ["activity", "impressions", "outcomes"]
    )
    anonymous = activity.sample(frac=0.5, random_state=0)
    stray = outcomes.iloc[:1].assign(event_at=pd.Timestamp("2099-01-01"))
    activity = pd.concat(
        [activity, activity, anonymous.assign(user_id=0), anonymous.assign(user_id=np.nan)]
    ).sample(frac=1, random_state=0)
    activity["event_at"] = activity.event_at.dt.tz_localize("UTC").dt.tz_convert("Asia/Kolkata")
    local = impressions.assign(event_at=impressions.event_at - pd.Timedelta(hours=5))

    folder = tmp_path_factory.mktemp("files")
    for copy in ["a", "b"]:
        pd.concat([outcomes, stray]).reset_index(drop=True).rename(columns=str.upper).to_csv(
            folder / f"outcomes_{copy}.csv",
            sep=";",
            decimal=",",
            date_format="%d/%m/%Y %I:%M:%S %p",
            index_label="Event_ID",
        )
    tables = {
        "users": world.tables["users"].astype({"user_id": float}).astype({"user_id": str}),
        "activity": activity,
    }
    studies = [{**world.studies[0], "name": "other", "window_days": 3}, *world.studies]
    pd.concat([local.reset_index(names="event_id")] * 2).to_parquet(folder / "ads.parquet")
    relations = {
        "adlift_impressions": {"path": f"{folder}/ads.parquet", "timezone": "Etc/GMT+5"},
        "adlift_outcomes": {"path": f"{folder}/*.csv"},
    }
    return build(tmp_path_factory, tables, studies, **relations)


@pytest.fixture(scope="module")
def ga4(tmp_path_factory, world):
    """The log as a GA4 export, read with the settings in the manual."""
    folder = tmp_path_factory.mktemp("ga4")
    connection = duckdb.connect()
    for name, table in world.tables.items():
        connection.register(name, table)
    connection.sql("""
        with events as (
            select user_id, event_at, 'page_view' as name, category as detail, null as revenue
            from activity
            union all select user_id, event_at, 'view_promotion', placement, null from impressions
            union all select user_id, event_at, outcome, null, nullif(value, 0) from outcomes
        )
        select
            cast(user_id as string) as user_pseudo_id,
            null as user_id,
            epoch_us(event_at) as event_timestamp,
            strftime(event_at, '%Y%m%d') as event_date,
            replace(name, 'newsletter', 'sign_up') as event_name,
            [
                {'key': 'ga_session_id', 'value': {'string_value': null, 'int_value': 1}},
                {
                    'key': 'content_group',
                    'value': {'string_value': if(name = 'page_view', detail, null), 'int_value': 0}
                }
            ] as event_params,
            if(
                name = 'view_promotion',
                [{'item_id': item, 'promotion_name': detail} for item in ['hat', 'cap']],
                []
            ) as items,
            {
                'purchase_revenue': revenue * if(user_id % 3 = 0, 150, 1),
                'purchase_revenue_in_usd': revenue,
                'transaction_id': if(revenue > 0, concat(user_id, event_at), '(not set)')
            } as ecommerce
        from events
    """).write_parquet(str(folder / "events_20260301.parquet"))
    manual = (ROOT / "docs/site-logs.md").read_text()
    settings = re.search(r"## A GA4 export.*?```yaml\n(.*?)```", manual, re.DOTALL)[1]
    assert yaml.safe_load(settings)["adlift_studies"][0]["name"] == "uplift"
    project = Project(folder)
    build_cohorts(project, settings.replace("ga4/", f"{folder}/"))
    return project


@pytest.fixture(scope="module")
def broken(tmp_path_factory, world):
    """A log of active days, with outcomes that are wrong in several ways."""
    activity, impressions, outcomes = (
        world.tables[k] for k in ["activity", "impressions", "outcomes"]
    )
    days = activity.assign(event_at=activity.event_at.dt.date).drop(columns="category")
    days = days[days.event_at != pd.Timestamp("2026-03-10").date()]
    is_tracked = (outcomes.outcome == "newsletter") | outcomes.user_id.isin(impressions.user_id)
    outcomes = outcomes[is_tracked & (outcomes.event_at < "2026-03-26")].copy()
    outcomes.loc[outcomes.user_id % 10 == 0, "value"] = np.nan
    strangers = impressions.assign(user_id=impressions.user_id + 10**6)
    tables = {
        "users": world.tables["users"].assign(user_id=lambda x: "u" + x.user_id.astype(str)),
        "activity": days,
        "impressions": pd.concat([impressions, strangers.iloc[::2]]),
        "outcomes": pd.concat([outcomes, outcomes]),
    }
    studies = [{**world.studies[0], "features": []}, {**world.studies[0], "name": "with_users"}]
    return build(tmp_path_factory, tables, studies)


def test_the_clean_log_raises_no_alarm(clean):
    assert alarms(clean, "uplift") == {}


def test_features_stay_few_and_keep_the_targeted_categories(clean, world):
    features = set(of_study(clean, "log_features", "uplift").feature)
    largest = world.tables["activity"].category.value_counts().index[:12]
    assert not set(TARGETED) & set(largest)
    assert {f"activity in {category}: last week" for category in TARGETED} <= features
    assert len(features) < 90


def test_a_messy_log_gives_the_same_units(clean, messy):
    pd.testing.assert_frame_equal(chances(messy, "uplift"), chances(clean, "uplift"))
    cohorts = (of_study(project, "log_cohorts", "uplift") for project in [messy, clean])
    pd.testing.assert_frame_equal(*cohorts)


def test_a_messy_log_says_what_is_wrong_with_it(messy):
    raised = alarms(messy, "uplift")
    assert {key: row.status for key, row in raised.items()} == {("dominant_id", ""): "warn"}
    assert '"0"' not in raised["dominant_id", ""].message


def test_the_ga4_settings_give_the_same_units(clean, ga4):
    exported = chances(ga4, "uplift").rename(columns=lambda x: x.replace("sign_up", "newsletter"))
    expected = chances(clean, "uplift").drop(columns="age")
    pd.testing.assert_frame_equal(exported, expected, check_like=True)


def test_an_active_day_is_one_chance_that_sees_its_activity_and_not_its_outcomes(broken, world):
    days = chances(broken, "uplift").query("not is_tick").astype({"user": int})
    assert not days.duplicated(["user", "time"]).any()
    exposed = days[days.is_exposed].set_index("user")
    first_seen = world.tables["impressions"].groupby("user_id").event_at.min()
    assert (exposed.time == first_seen[exposed.index].dt.floor("D") + DAY).all()

    def count_before(events, times):
        earlier = events[events.event_at < events.user_id.map(times)]
        return list(earlier.groupby("user_id").size().reindex(exposed.index, fill_value=0))

    activity, outcomes = world.tables["activity"], world.tables["outcomes"]
    logged = activity[activity.event_at.dt.floor("D") != "2026-03-10"]
    assert list(exposed["activity: count"]) == count_before(logged, exposed.time)
    sign_ups = outcomes.query("outcome == 'newsletter'")
    assert list(exposed["outcome newsletter: count"]) == count_before(sign_ups, exposed.time - DAY)


def test_outcomes_that_stop_early_shorten_the_study(broken):
    assert (
        of_study(broken, "log_cohorts", "uplift").last_day[0]
        == pd.Timestamp("2026-03-25") - 7 * DAY
    )


@pytest.mark.parametrize(
    ("check", "subject", "status", "words"),
    [
        ("missing_days", "adlift_activity", "fail", "such as 2026-03-10"),
        ("rounded_times", "", "warn", "only to the day"),
        ("missing_values", "purchase", "fail", "their total is too low"),
        ("outcomes_only_after_ads", "purchase", "fail", "100% saw some ad"),
        ("exposed_lost", "", "warn", "unknown until their first impression"),
    ],
)
def test_a_defect_is_named(broken, check, subject, status, words):
    finding = alarms(broken, "uplift")[check, subject]
    assert finding.status == status
    assert words in finding.message


def test_ids_that_match_no_one_stop_only_the_study_that_needs_them(broken):
    assert "adlift_users match no one" in problem(broken, "log_cohorts", "with_users")
    assert problem(broken, "log_cohorts", "uplift") is None
