"""Click groups, user scores and the uplift curve, through dbt."""

import numpy as np
import pandas as pd
import pytest

from adlift.simulation import simulate, write
from tests.tables import cell, numbered, study

SHARES = ["share_a", "share_b", "share_c", "share_d", "share_e"]


def hand_table(control_converters=(40, 50), stray_clicks=0):
    """The base table, where 100 of the 120 exposed converters and 200 others click."""
    table = numbered(
        cell(880, 10, 1, segment="low", p=0.2, clicked=0),
        cell(120, 10, 1, segment="low", p=0.2, clicked=1),
        cell(820, 10, 1, segment="high", p=0.5, clicked=0),
        cell(180, 90, 1, segment="high", p=0.5, clicked=1),
        cell(4000, control_converters[0], 0, segment="low", p=0.2, clicked=0),
        cell(1000, control_converters[1], 0, segment="high", p=0.5, clicked=0),
    )
    table.loc[table.index >= len(table) - stray_clicks, "clicked"] = 1
    return table.assign(spend=30.0 * table.converted, shop="it's <b>")


def ranking_table():
    """Loyal users convert most, but only the others are persuaded."""
    return numbered(
        cell(2000, 800, 1, segment="loyal"),
        cell(2000, 800, 0, segment="loyal"),
        cell(2000, 500, 1, segment="new"),
        cell(2000, 100, 0, segment="new"),
    )


@pytest.fixture(scope="module")
def world():
    return simulate("clicks", 60_000, seed=1)


@pytest.fixture(scope="module")
def log_world(project):
    return write("click_log", project.folder / "logs_with_clicks", 12_000)


@pytest.fixture(scope="module")
def built(project, world, log_world):
    def clicks(name, table, **settings):
        defaults = {"click": "clicked", "propensity": "p", "user_scores": False}
        return study(name, project.save(name, table), **defaults | settings)

    hand = hand_table()
    unclicked = hand.assign(clicked=hand.clicked * (hand.user_id % 9 == 0))
    rare_item = hand.assign(shop=np.where(hand.user_id % 300 == 0, "rare", "usual"))
    two_items = pd.concat([hand, hand.assign(shop="other")])
    two_arms = numbered(hand, hand[hand.exposed == 1].assign(exposed=2))
    apps = world.studies[0] | {"table": project.save("apps", world.tables["users"])}
    logs = dict(log_world.variables)
    (banner,) = logs.pop("adlift_studies")
    project.build(
        [
            clicks("hand", hand, outcomes=["converted", "spend"], user_scores=True),
            clicks("two_items", two_items, item="shop", user_scores=True),
            clicks("two_arms", two_arms, exposed=[1, 2], control=0, user_scores=True),
            clicks("population", hand, estimand="population"),
            clicks("stray", hand_table(stray_clicks=7)),
            clicks("put_off", hand_table((200, 200))),
            clicks("works_unclicked", unclicked),
            clicks("never_clicked", hand.assign(clicked=0), user_scores=True),
            clicks("rare_item", rare_item, item="shop"),
            clicks("failed", hand.assign(segment=hand.exposed), propensity=None, user_scores=True),
            clicks("empty", hand[hand.exposed == 1], user_scores=True),
            study("ranking", project.save("ranking", ranking_table()), user_scores=True),
            apps,
            apps | {"name": "network", "learner": "gci"},
            banner | {"name": "banner"},
        ],
        **logs,
    )
    return project


def test_groups_of_a_table_worked_out_by_hand(built):
    row = built.row("click_strata", study="hand")

    assert row[SHARES].tolist() == pytest.approx([0.84, 0.01, 0.1, 0.03, 0.02], abs=2e-4)
    assert [row.ctr, row.cvr] == pytest.approx([0.15, 0.05])
    assert [row.late, row.free_rider_share] == pytest.approx([0.2, 0.4], abs=0.005)
    assert [row.persuaded_min, row.persuaded_max] == pytest.approx([0.02, 0.03], abs=2e-4)


@pytest.mark.parametrize("name", ["hand", "population"])
def test_tcvr_is_the_headline_difference(built, name):
    row = built.row("click_strata", study=name)
    lift = built.row("lift", study=name, outcome="converted")

    assert [row.tcvr, row.tcvr_low] == pytest.approx([lift.difference, lift.difference_low])
    assert row[SHARES].sum() == pytest.approx(1)


def test_each_app_has_its_own_free_rider_share(built, world):
    rows = built.table("click_strata", study="clicks")

    assert sorted(rows["item"]) == sorted(world.truth)
    for row in rows.itertuples():
        error = row.free_rider_share - world.truth[row.item]["free_rider_share"]
        assert abs(error) < 1.5 * (row.free_rider_share_high - row.free_rider_share) < 0.2


def test_a_log_study_has_click_groups_for_its_placement_and_a_score_a_user(built, log_world):
    row, truth = built.row("click_strata", study="banner"), log_world.truth["clicks"]["banner"]
    scores = built.table("user_scores", study="banner")

    assert (row["item"], row.outcome) == ("banner", "purchase")
    assert row.cvr == pytest.approx(truth["cvr"], rel=0.01)
    assert abs(row.tcvr - truth["tcvr"]) < 1.5 * (row.tcvr_high - row.tcvr)
    assert scores.user_id.is_unique and len(scores) > 10_000
    assert scores[SHARES].sum(axis=1).to_numpy() == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "check", "words"),
    [
        ("stray", "unexposed_clicks", "7 of the unexposed"),
        ("put_off", "negative_effect", "puts some users off"),
        ("works_unclicked", "effect_without_click", "without a click"),
        ("never_clicked", "no_clicks", "No exposed user has a click"),
    ],
)
def test_trouble_with_clicks_is_named_but_leaves_the_lift(built, name, check, words):
    row, lift = built.row("checks", study=name, check_name=check), built.row("lift", study=name)

    assert row.status == lift.verdict == "warn"
    assert words in row.message
    assert lift.amplifier > 0
    assert built.row("checks", study="hand", check_name=check).status == "pass"


def test_a_contradiction_is_not_clipped_away(built):
    assert built.row("click_strata", study="works_unclicked").free_rider_share < 0
    assert built.row("click_strata", study="put_off").tcvr < 0


def test_clicks_of_the_unexposed_change_no_figure(built):
    stray, hand = (built.row("click_strata", study=name) for name in ("stray", "hand"))

    assert stray[SHARES].tolist() == pytest.approx(hand[SHARES].tolist())


@pytest.mark.parametrize(
    ("key", "verdict"),
    [
        ({"study": "failed"}, "fail"),
        ({"study": "empty"}, "not_estimable"),
        ({"study": "never_clicked"}, "not_estimable"),
        ({"study": "rare_item", "item": "rare"}, "not_estimable"),
    ],
)
def test_groups_that_cannot_be_believed_are_withheld(built, key, verdict):
    row = built.row("click_strata", **key)

    assert row.verdict == verdict
    assert row[["share_d", "tcvr", "late", "free_rider_share", "persuaded_max"]].isna().all()


def test_a_failed_study_has_no_scores_and_no_curve(built):
    scores = built.table("user_scores", study="failed")

    assert len(scores) == 7000
    assert scores[["tcvr", "effect", *SHARES]].isna().all(axis=None)
    assert built.table("uplift_curve", study="failed").empty


@pytest.mark.parametrize("name", ["clicks", "network"])
def test_every_user_gets_five_chances_that_track_the_truth(built, world, name):
    scores = built.table("user_scores", study=name).astype({"user_id": int}).sort_values("user_id")
    truth = world.tables["true_scores"]

    assert scores.user_id.tolist() == truth.user_id.tolist()
    assert (scores[SHARES] >= 0).all(axis=None)
    assert scores[SHARES].sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-12)
    assert scores.tcvr.equals(scores.share_d)
    assert np.corrcoef(scores.tcvr, truth.tcvr)[0, 1] > 0.75
    assert scores.tcvr.mean() == pytest.approx(truth.tcvr.mean(), abs=0.008)


def test_scores_are_kept_apart_by_item_arm_and_outcome(built):
    scores = built.table("user_scores")
    spend = scores.query("study == 'hand' and outcome == 'spend'")

    assert scores.query("study == 'two_items'").groupby("item").size().tolist() == [7000, 7000]
    assert scores.query("study == 'two_arms'").groupby("arm").size().tolist() == [7000, 7000]
    assert spend[SHARES].isna().all(axis=None)
    assert spend.query("propensity == 0.5").tcvr.mean() == pytest.approx(30 * 0.05, rel=0.2)
    assert "stray" not in set(scores.study)


def test_ranking_by_tcvr_finds_the_persuaded_and_ranking_by_cvr_does_not(built):
    half = built.table("uplift_curve", study="ranking", share_reached=0.5).set_index("ranking")

    assert half.users_reached.tolist() == pytest.approx([2000, 2000], abs=3)
    assert half.incremental_low["tcvr"] < 400 < half.incremental_high["tcvr"]
    assert half.incremental_low["cvr"] < 0 < half.incremental_high["cvr"] < 100


@pytest.mark.parametrize("ranking", ["tcvr", "cvr"])
def test_a_curve_ends_at_the_headline_increment(built, ranking):
    end = built.row("uplift_curve", study="clicks", ranking=ranking, share_reached=1)
    lift = built.row("lift", study="clicks")

    assert end.incremental == pytest.approx(lift.incremental)
    assert end.incremental_low == pytest.approx(lift.incremental_low, rel=0.01)
