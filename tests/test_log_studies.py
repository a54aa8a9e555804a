"""Whole runs on a simulated log, checked against its truth and against plain pandas."""

import numpy as np
import pandas as pd
import pytest

from adlift.simulation import daily_log, simulate
from tests.logs import chances, of_study, save_logs

WEEK = pd.Timedelta(days=7)


@pytest.fixture(scope="module")
def world():
    """The daily log, a mail that does nothing, sent at 9:30 and mostly to the young, and a bot."""
    with pytest.MonkeyPatch.context() as patch:
        # Strong enough for so few users to tell every effect from none.
        patch.setattr(daily_log, "BOOSTS", {"banner": 2.0, "takeover": 2.2})
        world = simulate("ad_log", 30_000)
    users, rng = world.tables["users"], np.random.default_rng(0)
    mails = [
        users.loc[rng.random(len(users)) < np.where(users.age < 40, 0.6, 0.3), ["user_id"]].assign(
            event_at=pd.Timestamp(sent), placement="mail"
        )
        for sent in ["2026-03-05 09:30", "2026-03-06 09:30"]
    ]
    world.tables["impressions"] = pd.concat([world.tables["impressions"], *mails])
    times = pd.date_range("2026-03-10 08:00", periods=900, freq="min")
    bot = pd.DataFrame({"user_id": len(users), "event_at": times, "category": "autos"})
    world.tables["activity"] = pd.concat([world.tables["activity"], bot])
    users.loc[len(users)] = len(users), 30, "east"
    world.truth["mail"] = {"purchase": 1.0, "newsletter": 1.0}
    return world


@pytest.fixture(scope="module")
def built(project, world):
    uplift, *others = world.studies
    studies = [
        {**uplift, "segments": "region"},
        *others,
        {**uplift, "name": "mail", "placement": "mail"},
        {**uplift, "name": "running", "start": "2026-03-25", "end": "2026-04-30"},
    ]
    project.build(studies, **save_logs(project, world.tables))
    return project


@pytest.fixture(scope="module")
def uplift(built):
    return chances(built, "uplift").astype({"user": int})


@pytest.fixture(scope="module")
def first_seen(world):
    banners = world.tables["impressions"].query("placement == 'banner'")
    return banners.groupby("user_id").event_at.min()


def test_every_kind_finds_its_truth(built, world):
    for study, truths in world.truth.items():
        for outcome, truth in truths.items():
            keys = {"study": study, "outcome": outcome, "metric": "converters"}
            row = built.row("estimates", **keys, estimator="doubly_robust")
            assert abs(np.log(row.amplifier / truth)) < 3 * row.log_amplifier_se < 0.6
            assert truth == 1 or row.amplifier_low > 1.2
    assert set(built.table("lift").query("study != 'running'").verdict) <= {"pass", "warn"}


def test_money_covers_the_counted_windows(built, world, first_seen):
    def in_windows(events):
        since = events.event_at - events.user_id.map(first_seen)
        return events[(since >= pd.Timedelta(0)) & (since < WEEK)]

    spend = in_windows(world.tables["impressions"].query("placement == 'banner'")).cost.sum()
    purchases = in_windows(world.tables["outcomes"].query("outcome == 'purchase'"))
    lift = built.table("lift", study="uplift").set_index("metric")
    assert (lift.exposed_rate * len(first_seen)).to_dict() == pytest.approx(
        {
            "converters": purchases.user_id.nunique(),
            "conversions": len(purchases),
            "value": purchases.value.sum(),
        }
    )
    assert list(lift.spend) == pytest.approx([spend] * 3)
    assert lift.incremental_roas["value"] == pytest.approx(lift.incremental["value"] / spend)
    assert lift.cost_per_incremental["conversions"] == pytest.approx(
        spend / lift.incremental["conversions"]
    )


def test_features_come_from_the_strict_past(world, uplift):
    sample = uplift.sample(2_000, random_state=0).set_index("unit_id")
    pairs = sample.reset_index()[["unit_id", "user", "time"]].merge(
        world.tables["activity"], left_on="user", right_on="user_id"
    )
    past = pairs.assign(age=pairs.time - pairs.event_at).query("event_at < time")
    autos = past[past.category == "autos"]
    before_trigger = autos[autos.age.between(pd.Timedelta(seconds=6), WEEK)]
    expected = pd.DataFrame(
        {
            "activity: count": past.groupby("unit_id").size(),
            "activity in autos: last week": before_trigger.groupby("unit_id").size(),
        },
        index=sample.index,
    ).fillna(0)
    expected["activity in autos: hours since last"] = (
        autos.groupby("unit_id").age.min().dt.total_seconds() / 3600
    )
    pd.testing.assert_frame_equal(sample[expected.columns], expected, check_dtype=False)


def test_a_controls_conversion_is_divided_by_its_chance_of_staying_unexposed(
    built, world, uplift, first_seen
):
    controls = uplift[~uplift.is_exposed].merge(of_study(built, "propensities", "uplift"))
    controls = controls.query("`purchase converters` == 1 and user < 10_000")
    purchases = world.tables["outcomes"].query("outcome == 'purchase'")
    purchases = purchases[~(purchases.event_at >= purchases.user_id.map(first_seen))]
    expected = {}
    for user, own in controls.groupby("user"):
        bought = purchases[purchases.user_id == user]
        for chance in own.itertuples():
            counted = bought[bought.event_at.between(chance.time, chance.time + WEEK, "left")]
            weights = [
                1 / (1 - own.propensity[own.time.between(chance.time, at, "right")]).prod()
                for at in counted.event_at
            ]
            expected[chance.unit_id] = [
                *(weights[:1] or [0]),
                sum(weights),
                counted.value @ weights,
            ]

    adjusted = of_study(built, "outcomes", "uplift").pivot(
        index="unit_id", columns="measure", values="adjusted"
    )
    figures = np.array(list(expected.values()))
    assert (figures[:, 0] == 0).any() and (figures[:, 1] > figures[:, 0]).any()
    np.testing.assert_allclose(adjusted.loc[list(expected), [1, 2, 3]], figures, rtol=1e-9)


def test_segments_come_from_the_list_of_users(built, world, first_seen):
    regions = world.tables["users"].set_index("user_id").region[first_seen.index]
    segments = built.table("segments", study="uplift", metric="converters")
    assert segments.set_index("segment_value").exposed_users.to_dict() == dict(
        regions.value_counts()
    )


def test_a_running_campaign_has_nothing_to_count_yet(built):
    running = built.row("lift", study="running", metric="converters")
    assert running.verdict == "not_estimable"
    assert "nothing to count yet" in running.reason
