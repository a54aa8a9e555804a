"""Experiments in tables, against textbook estimators; and money, contrasts, plans and `score`."""

import hashlib

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from adlift.mistakes import MistakeError
from tests.staging import Staged
from tests.tables import base_table, study

USERS, EFFECT = 12_000, 2


def campaign():
    """A fifth are held out. The rest are reached by `past` and by `hidden`, which is no feature."""
    rng = np.random.default_rng(0)
    past, hidden, noise, other_noise = rng.standard_normal((4, USERS))
    bucket = rng.integers(0, 100, USERS)
    exposed = (rng.random(USERS) < expit(past + hidden)) & (bucket >= 20)
    arm = rng.choice(["a", "b", "none"], USERS)
    return pd.DataFrame(
        {"user_id": range(USERS), "past": past, "hidden": hidden, "bucket": bucket}
        | {"exposed": exposed, "spend": 20 + 3 * past + 2 * hidden + noise + EFFECT * exposed}
        | {"arm": arm, "views": rng.poisson(5, USERS)}
        | {"sales": 20 + other_noise + np.select([arm == "a", arm == "b"], [1 + past, 1 - past])}
    )


CAMPAIGN = campaign()
NEW = pd.DataFrame({"user_id": [1, 2, 3], "past": [2, -2, None], "arm": "never seen"})
HELD = {"outcomes": "spend", "holdout": "bucket < 20", "holdout_share": 0.2}
ARMS = {"exposure": "arm", "exposed": ["a", "b"], "control": "none", "randomized": True}
MONEY = {"revenue": "spend", "margin": 0.5, "currency": "eur", "outcomes": ["spend", "views"]}


@pytest.fixture(scope="module")
def built(project):
    table, base = project.save("campaign", CAMPAIGN), project.save("base", base_table())
    lost = table | {"where": "not (arm = 'none' and past > 1.5)"}
    worth = base | {
        "columns": {"spend": {"sql": "converted * 100"}, "views": {"sql": "user_id % 7"}}
    }
    project.build(
        [
            study("plain", table, **HELD, features=None),
            study("blind", table, **HELD, features=["past"]),
            study("seeing", table, **HELD, features=["past", "hidden"]),
            study("leaky", table, outcomes="spend", holdout="bucket < 22", features=[]),
            study("lopsided", table, **HELD | {"holdout_share": 0.25}, features=[]),
            study("nobody", table, outcomes="spend", holdout="false", features=[]),
            study(
                "everyone",
                table | {"where": "exposed or bucket < 20"},
                outcomes="spend",
                holdout="bucket < 20",
                features=[],
            ),
            study("arms", table, **ARMS, outcomes="sales", features=[]),
            study("lost", lost, **ARMS, outcomes="sales", features=["past"]),
            study(
                "next",
                table,
                **ARMS,
                outcomes="sales",
                features=["past"],
                score=project.save("new", NEW),
            ),
            *(
                study(f"spent {spend}", worth, **MONEY, spend=spend, propensity="p")
                for spend in (500, 1600, 3000, 9000)
            ),
            study(
                "nulled",
                table,
                outcomes="spend",
                null_outcomes="views",
                features=["past", "hidden"],
            ),
        ]
    )
    return project


def test_without_features_it_is_two_stage_least_squares(built):
    ones = np.ones(USERS)
    instruments = np.column_stack([ones, CAMPAIGN.bucket >= 20])
    design = np.column_stack([ones, CAMPAIGN.exposed])
    bread = np.linalg.inv(instruments.T @ design)
    slopes = bread @ instruments.T @ CAMPAIGN.spend
    scores = instruments * (CAMPAIGN.spend - design @ slopes).to_numpy()[:, None]
    error = np.sqrt((bread @ scores.T @ scores @ bread.T)[1, 1] * USERS / (USERS - 1))

    row = built.row("estimates", study="plain", estimator="holdout")
    assert (row.difference, row.difference_se) == pytest.approx((slopes[1], error), rel=1e-8)
    lift = built.row("lift", study="plain")
    assert lift.incremental == pytest.approx(slopes[1] * CAMPAIGN.exposed.sum(), rel=1e-8)
    assert lift.exposed_rate == pytest.approx(CAMPAIGN.spend[CAMPAIGN.exposed].mean())
    assert (lift.evidence, lift.control_users) == ("randomized", (CAMPAIGN.bucket < 20).sum())


def test_features_narrow_it_as_much_as_cuped(built):
    is_open = CAMPAIGN.bucket >= 20
    left = CAMPAIGN.spend - EFFECT * CAMPAIGN.exposed
    left -= np.polyfit(CAMPAIGN.past, left, 1)[0] * CAMPAIGN.past
    cuped = np.hypot(left[is_open].sem(), left[~is_open].sem()) / CAMPAIGN.exposed[is_open].mean()
    row = built.row("estimates", study="blind", estimator="holdout")
    assert row.difference_se < 1.005 * cuped
    assert row.difference_low < EFFECT < row.difference_high


def test_it_objects_only_where_something_is_hidden(built):
    status = built.table("checks", check_name="holdout_agrees").set_index("study").status
    assert (status["blind"], status["seeing"]) == ("fail", "pass")
    lift = built.table("lift").set_index("study")
    assert (lift.verdict["blind"], lift.verdict["seeing"]) == ("warn", "pass")
    assert built.row("estimates", study="blind", estimator="doubly_robust").difference > 3
    assert pd.isna(lift.selection["blind"])


def test_a_holdout_needs_no_other_controls(built):
    row = built.row("lift", study="everyone")
    held_out = CAMPAIGN.spend[CAMPAIGN.bucket < 20].mean()
    assert row.difference == pytest.approx(CAMPAIGN.spend[CAMPAIGN.exposed].mean() - held_out)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("leaky", "holdout was not kept"),
        ("lopsided", "where 25.0% were meant to be"),
        ("lost", 'already differed in "past"'),
        ("nobody", "is true of 0 users"),
    ],
)
def test_a_broken_draw_is_withheld(built, name, words):
    rows = built.table("lift", study=name)
    assert rows.difference.isna().all()
    assert rows.reason.str.contains(words).all()


def test_two_arms_are_compared_without_the_noise_of_their_shared_control(built):
    a, b = (CAMPAIGN.sales[CAMPAIGN.arm == arm] for arm in "ab")
    welch = stats.ttest_ind(a, b, equal_var=False)
    row = built.row("contrasts", study="arms", arm="a", other_arm="b")
    assert row.difference == pytest.approx(a.mean() - b.mean())
    assert (row.difference_low, row.difference_high) == pytest.approx(
        welch.confidence_interval(), abs=1e-4
    )
    assert row.p_value == pytest.approx(welch.pvalue, abs=1e-3)
    assert built.table("lift", study="arms").selection.isna().all()


def test_evidence_says_what_a_figure_rests_on(built):
    evidence = built.table("lift").groupby("study").evidence.first()
    assert evidence[["arms", "nulled", "spent 500"]].tolist() == [
        "randomized",
        "tested",
        "untested",
    ]


@pytest.mark.parametrize(
    ("spend", "decision"), [(500, "keep"), (1600, "test"), (3000, "test"), (9000, "cut")]
)
def test_money_decides(built, spend, decision):
    row = built.row("lift", study=f"spent {spend}", outcome="spend")
    assert row.profit == pytest.approx(0.5 * row.incremental - spend)
    assert row.incremental == pytest.approx(6000, rel=0.03)
    assert row.breakeven_share == pytest.approx(spend / 3000, rel=0.03)
    assert row.incremental_roas_low == pytest.approx(row.incremental_low / spend)
    assert (row.decision, row.currency) == (decision, "EUR")
    views = built.row("lift", study=f"spent {spend}", outcome="views")
    assert views[["incremental_roas", "profit", "decision"]].isna().all()


def test_tests_of_the_planned_size_find_the_planned_lift_four_times_in_five(built):
    plan = built.row("test_plan", study="spent 500", outcome="spend", holdout_share=0.2)
    users, rng = base_table(), np.random.default_rng(0)
    rate = np.where(users.segment == "high", 0.05, 0.01)
    is_held = rng.random((2000, len(users))) < 0.2
    lifted = rate * (1 + plan.detectable_lift * users.exposed.to_numpy() * ~is_held)
    left = (rng.random(is_held.shape) < lifted) - rate
    groups = [np.ma.masked_array(left, mask) for mask in (is_held, ~is_held)]
    errors = np.sqrt(sum(group.var(axis=1) / group.count(axis=1) for group in groups))
    assert 0.75 < np.mean(groups[0].mean(axis=1) - groups[1].mean(axis=1) > 1.96 * errors) < 0.85


def test_new_users_get_their_effect_and_best_arm(built):
    scores = built.table("user_scores", study="next").set_index(["user_id", "arm"]).sort_index()
    assert scores.is_new.all()
    assert scores.effect[["1", "2"]].tolist() == pytest.approx([3, -1, -1, 3], abs=0.6)
    assert scores.best_arm[["1", "2"]].tolist() == ["a", "a", "b", "b"]
    assert scores.effect["3"].notna().all()
    assert built.row("lift", study="next", arm="a").exposed_users == (CAMPAIGN.arm == "a").sum()


@pytest.mark.parametrize(
    ("new", "changes", "words"),
    [
        (NEW.drop(columns="past"), {}, 'score: features names "past", which is not a column'),
        (NEW.assign(past="low"), {}, '"past" holds labels here'),
        (NEW.assign(user_id=1), {}, "user ids are repeated"),
        (NEW, {"user_id": None}, 'score needs the key "user_id"'),
        (NEW, {"revenue": "sale"}, 'did you mean "sales"'),
        (NEW, {"holdout": "true"}, "one holdout cannot tell several arms apart"),
    ],
)
def test_a_mistake_is_named(project, new, changes, words):
    settings = ARMS | {"outcomes": "sales", "features": "past", "score": project.save("bad", new)}
    with pytest.raises(MistakeError, match=words):
        Staged([study("a", project.save("campaign", CAMPAIGN), **settings | changes)])


def test_a_pattern_of_features_passes_over_the_holdouts_column(project):
    table = project.save("few", CAMPAIGN[["user_id", "exposed", "spend", "past", "bucket"]])
    columns = Staged([study("a", table, **HELD, features="*")])["columns"]
    assert set(columns.query("role == 'number'").name) == {"past"}


def test_the_macro_holds_out_by_a_hash_that_anyone_can_repeat(project):
    (sql,) = project.compile({"": "{{ adlift.holdout('id', 'spring', 0.25) }}"}).values()
    found = duckdb.sql(f"select {sql} as held from range(4000) as ids (id) order by id").df().held
    digests = [hashlib.md5(f"spring:{id}".encode()).hexdigest() for id in range(4000)]
    assert found.tolist() == [int(digest[:8], 16) < 2**30 for digest in digests]
