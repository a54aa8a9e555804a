"""Portfolios and log studies with holdouts, on a small site whose effects are known."""

import numpy as np
import pandas as pd
import pytest

from adlift.mistakes import MistakeError
from tests.logs import save_logs
from tests.staging import Staged

USERS, DAY_ZERO, DAYS = 4000, pd.Timestamp("2026-02-15"), 35
START, END, WINDOW = 14, 27, 7
PERIOD = {"outcomes": "purchase", "start": "2026-03-01", "end": "2026-03-14", "window_days": WINDOW}
# Each mail's days, and what it multiplies purchases by for three days.
MAILS = {"mail_a": ([16, 23], 1.8), "mail_b": ([19], 1), "aimed": ([15, 22], 1.2)}


def site():
    """`aimed` goes to the keen, whom nothing shows. `to_all` leaves no one out."""
    rng = np.random.default_rng(0)
    user, bucket = np.arange(USERS), rng.integers(0, 100, USERS)
    is_keen = np.repeat(rng.random((DAYS // 7, USERS)) < 0.3, 7, axis=0)
    chances = {"mail_a": 0.4, "mail_b": 0.4, "aimed": np.where(is_keen, 0.8, 0.1) * (bucket >= 30)}
    factors, sends = {}, []
    for name, (days, factor) in MAILS.items():
        factors[name], dice = np.ones((DAYS, USERS)), rng.random((DAYS, USERS)) < chances[name]
        for day in days:
            factors[name][day : day + 3, dice[day]] = factor
            sends.append((name, day, user[dice[day]]))
    sends += [("to_all", 20, user), *((f"tiny_{n}", 25 + n % 2, user[n::130]) for n in range(5))]

    rate = np.where(is_keen, 0.16, 0.04) * np.prod([*factors.values()], axis=0)
    day, buyer = np.nonzero(rng.random(rate.shape) < rate)
    second = pd.to_timedelta(day * 86400 + rng.integers(9 * 3600, 22 * 3600, len(day)), "s")
    outcomes = pd.DataFrame(
        {"user_id": buyer, "event_at": DAY_ZERO + second, "outcome": "purchase"}
    )
    impressions = pd.concat(
        pd.DataFrame({"user_id": sent, "placement": name, "cost": 0.5}).assign(
            event_at=DAY_ZERO + pd.Timedelta(days=day, hours=8)
        )
        for name, day, sent in sends
    )
    truth = {name: np.sum(rate - rate / factor) for name, factor in factors.items()}
    truth["(all)"] = np.sum(rate - rate / np.prod([*factors.values()], axis=0))
    return truth, {
        "users": pd.DataFrame({"user_id": user, "bucket": bucket}),
        "outcomes": outcomes.assign(value=rng.integers(20, 60, len(day))),
        "impressions": impressions,
    }


TRUTH, TABLES = site()
PORTFOLIO = PERIOD | {"kind": "portfolio", "learner": "logistic"}
UPLIFT = PERIOD | {"kind": "uplift", "placement": "aimed", "learner": "logistic"}
HELD = {"holdout": "bucket < 30", "holdout_share": 0.3}
AIMED = {"holdout": {"aimed": "bucket < 30"}}
STUDIES = [
    PORTFOLIO | HELD | AIMED | {"name": "all", "margin": 0.25},
    PORTFOLIO | HELD | {"name": "joint", "placement": "aim*", "spend": 100},
    UPLIFT | HELD | {"name": "first", "end": "2026-03-09", "window_days": 10},
    PORTFOLIO | {"name": "too_soon", "placement": ["mail_a", "to_*"], "window_days": 16},
    UPLIFT | {"name": "served", "holdout": "bucket < 40"},
    PORTFOLIO | HELD | {"name": "budget", "placement": ["aimed", "mail_b"], "spend": 900} | AIMED,
    PORTFOLIO | {"name": "misspelt", "placement": "mial_a"},
]


@pytest.fixture(scope="module")
def built(project):
    logs = save_logs(project, TABLES)
    export = project.folder / "export"
    project.build(
        STUDIES, **logs, adlift_activity=logs["adlift_outcomes"], adlift_export=str(export)
    )
    return project


def lift(built, study="all", metric="conversions"):
    return built.table("lift", study=study, metric=metric).set_index("arm")


@pytest.mark.parametrize("arm", TRUTH)
def test_each_placement_and_the_total_hold_their_truth(built, arm):
    row = lift(built).loc[arm]
    assert abs(row.incremental - TRUTH[arm]) < 1.3 * (row.incremental_high - row.incremental)
    assert row.incremental_high - row.incremental < 400
    assert row.incremental == pytest.approx(row.difference * row.exposed_users)


def test_impressions_spend_and_last_touch_are_those_of_the_logs(built):
    sent = TABLES["impressions"].sort_values("event_at").astype({"event_at": "datetime64[us]"})
    bought = TABLES["outcomes"].sort_values("event_at").astype({"event_at": "datetime64[us]"})
    window = pd.Timedelta(days=WINDOW)
    touched = pd.merge_asof(bought, sent, "event_at", by="user_id", tolerance=window)
    row = lift(built, metric="value").loc["mail_a"]
    assert row.last_touch == pytest.approx(touched.query("placement == 'mail_a'").value.sum())
    assert row.impressions == (sent.placement == "mail_a").sum() == 2 * row.spend
    assert row.profit == pytest.approx(0.25 * row.incremental - row.spend)
    assert (row.decision, row.evidence, row.window_days) == ("keep", "untested", WINDOW)


def test_a_placement_sent_to_everyone_is_withheld_and_spoils_nothing(built):
    rows = lift(built)
    assert rows.verdict["to_all"] == "not_estimable"
    assert np.isnan(rows.incremental["to_all"])
    assert 'leaves out "to_all"' in rows.reason["(all)"]
    assert rows.spend["(all)"] == rows.spend.drop(["(all)", "to_all"]).sum()


def test_rare_placements_are_pooled(built):
    tiny = TABLES["impressions"].placement.str.startswith("tiny").sum()
    assert lift(built).impressions["(other)"] == tiny
    assert not lift(built).index.str.startswith("tiny").any()


def test_impressions_whose_windows_are_still_open_are_owned_up_to(built):
    rows = lift(built, "too_soon")
    assert "no exposed user has a finished 16-day window" in rows.reason["to_all"]
    assert str(rows.last_day["(all)"].date()) == "2026-03-05"
    assert "of the impressions are left out" in rows.reason["(all)"]


def test_a_misspelt_placement_is_named(built):
    assert 'did you mean "mail_a"?' in lift(built, "misspelt").reason["mial_a"]


@pytest.mark.parametrize("metric", ["conversions", "value"])
def test_credits_and_bins_add_up(built, metric):
    rows = lift(built, metric=metric).incremental
    assert built.table("attribution", study="all")[metric].sum() == pytest.approx(rows["(all)"])
    response = built.table("response", study="all", arm="mail_a", metric=metric)
    assert response.groupby("axis").incremental.sum().tolist() == pytest.approx(
        [rows["mail_a"]] * 2
    )


def test_credits_are_of_real_conversions_and_stay_out_of_the_export(built):
    credits = built.table("attribution").astype({"user_id": int})
    assert len(credits.merge(TABLES["outcomes"], on=["user_id", "event_at"])) == len(credits) > 0
    exported = {file.stem for file in (built.folder / "export/latest").iterdir()}
    assert "adlift_response" in exported
    assert "adlift_attribution" not in exported


def test_the_response_shows_when_a_mail_acts(built):
    days = built.table(
        "response", study="all", arm="mail_a", metric="conversions", axis="days_since"
    )
    days = days.sort_values("bin_from")
    assert [*zip(days.bin_from, days.bin_to, strict=True)] == [(0, 1), (1, 3), (3, 7)]
    assert days.amplifier.tolist() == pytest.approx([1.8, 1.8, 1], rel=0.2)


def test_placements_are_compared_with_what_they_share(built):
    key = {"study": "all", "metric": "conversions"}
    row, rows = built.row("contrasts", **key, arm="mail_a", other_arm="mail_b"), lift(built)
    assert row.difference == pytest.approx(rows.difference["mail_a"] - rows.difference["mail_b"])
    assert min(row.difference_low, row.return_difference_low) > 0


@pytest.mark.parametrize(
    ("study", "arm"), [("all", "aimed"), ("joint", "(all)"), ("first", "exposed")]
)
def test_a_holdout_answers_where_the_logs_mislead(built, study, arm):
    key = {"study": study, "arm": arm, "metric": "conversions"}
    row, estimates = (
        built.row("lift", **key),
        built.table("estimates", **key).set_index("estimator"),
    )
    assert row.incremental_low < TRUTH["aimed"] < row.incremental_high
    assert (row.evidence, row.verdict) == ("randomized", "warn")
    assert row.incremental == pytest.approx(estimates.incremental["holdout"])
    assert estimates.incremental_low["doubly_robust"] > 2 * TRUTH["aimed"]
    assert built.row("checks", **key, check_name="holdout_agrees").status in ("warn", "fail")
    assert row.impressions == (TABLES["impressions"].placement == "aimed").sum()


def test_one_holdout_that_objects_withholds_every_placement(built):
    rows = lift(built, "joint")
    assert rows.verdict["aimed"] == "fail"
    assert rows.spend["(all)"] == 100


def test_a_placement_with_a_holdout_pays_only_its_share_of_one_budget(built):
    rows = lift(built, "budget")
    shares = rows.impressions / rows.impressions["(all)"]
    assert rows.spend.to_dict() == pytest.approx((900 * shares).to_dict())


def test_a_holdout_that_was_served_fails(built):
    row = lift(built, "served").loc["exposed"]
    assert (row.verdict, np.isnan(row.incremental)) == ("fail", True)
    assert "holdout was not kept" in row.reason


def test_a_longer_or_larger_test_finds_less_and_forgoes_more(built):
    plan = built.table("test_plan", study="all", arm="mail_a", metric="conversions")
    lifts = plan.pivot_table("detectable_lift", "holdout_share", "test_days")
    assert (lifts.diff().iloc[1:] < 0).all(axis=None)
    assert (lifts.T.diff().iloc[1:] < 0).all(axis=None)
    as_run = plan.query("test_days == 14 and holdout_share == 0.2").forgone.item()
    assert as_run == pytest.approx(0.2 * lift(built).incremental["mail_a"], rel=0.01)
    assert len(built.table("test_plan", study="all", arm="to_all")) > 0


def test_a_rolling_portfolio_finds_its_placements(project):
    study = {"name": "now", "kind": "portfolio", "outcomes": "purchase", "placement": "mail_*"}
    staged = Staged([study | {"last_days": 14, "window_days": 7}], **save_logs(project, TABLES))
    assert staged["comparisons"].arm.tolist() == ["(all)", "mail_a", "mail_b"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"holdout": {"amied": "true"}}, 'holdout names "amied".*did you mean "aimed"'),
        ({"spend": {"mail": 1}}, 'spend names "mail", which is no placement'),
        ({"segments": "bucket"}, 'a portfolio has no key "segments"'),
        ({"holdout_share": 0.1}, 'holdout_share needs the key "holdout"'),
        ({"holdout": "true", "holdout_share": 10}, "a share between 0 and 1"),
        ({"margin": 30}, "a share of revenue such as 0.3"),
        ({"currency": "dollars"}, "three letters"),
        ({"kind": "uplift"}, 'the key "placement" is required'),
    ],
)
def test_a_mistake_is_named(project, changes, words):
    with pytest.raises(MistakeError, match=words):
        Staged([PORTFOLIO | {"name": "a"} | changes], **save_logs(project, TABLES))
