"""Studies that should and should not be believed, all built in one run."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from adlift.simulation import simulate
from tests.tables import base_table, cell, numbered, study

RNG = np.random.default_rng(4)
BASE = base_table()
SUPPLIED = {"propensity": "p"}
ADJUSTED = ["control_rate", "amplifier", "difference", "incremental", "selection", "e_value"]


def confounded(users=12_000):
    """Interest drives exposure and every outcome. The ad does nothing."""
    interest = RNG.standard_normal(users)
    return numbered(
        pd.DataFrame(
            {
                "interest": interest,
                "age": RNG.integers(18, 80, users),
                "p": expit(interest - 1),
                "exposed": RNG.random(users) < expit(interest - 1),
                "converted": RNG.random(users) < expit(interest - 2.5),
                "newsletter": RNG.random(users) < expit(interest - 2.5),
                "mood": interest + RNG.standard_normal(users),
                "lottery": np.arange(users) < 4,
            }
        )
    )


def leak(column):
    return USERS.assign(leak=column), {"features": ["interest", "leak"]}


USERS = confounded()
NOISE = RNG.standard_normal(len(USERS))
PRICE = np.exp(NOISE)
STUDIES = {
    "base": (BASE, SUPPLIED),
    "impossible controls": (base_table(cell(500, 5, 0, segment="none", p=0.0)), SUPPLIED),
    "certain control": (base_table(cell(1, 0, 0, segment="high", p=1.0)), SUPPLIED),
    "no counterpart": (base_table(cell(500, 50, 1, segment="third", p=1.0)), {}),
    "few without counterpart": (base_table(cell(50, 5, 1, segment="third", p=1.0)), {}),
    "rescaled scores": (BASE.assign(p=BASE.p / (BASE.p + 9 * (1 - BASE.p))), SUPPLIED),
    "flat scores": (BASE.assign(p=0.3), SUPPLIED),
    "three conversions": (
        BASE.assign(rare=BASE.user_id.isin([1, 2, 1500])),
        {"outcomes": ["converted", "rare"]},
    ),
    "some conversions": (BASE.assign(converted=BASE.converted * (BASE.user_id % 4 == 0)), {}),
    "no control conversions": (BASE.assign(converted=BASE.converted * BASE.exposed), {}),
    "twenty exposed": (numbered(cell(20, 10, 1), cell(1000, 100, 0)), {"features": []}),
    "randomized": (numbered(cell(1000, 150, 1), cell(3000, 300, 0)), {"features": []}),
    "narrow audience": (
        numbered(
            cell(300, 90, 1, segment="in"),
            cell(300, 60, 0, segment="in"),
            cell(20_000, 200, 0, segment="out"),
        ),
        {},
    ),
    "rare level": (
        numbered(
            cell(60, 30, 1, segment="common"),
            cell(4800, 2400, 0, segment="common"),
            cell(200, 100, 0, segment="rare"),
        ).assign(p=0.01),
        SUPPLIED,
    ),
    "exposure copied": leak(USERS.exposed),
    "exposure in a label": leak(np.where(USERS.exposed, USERS.age.astype(str) + "s", None)),
    "exposure in a gap": leak(np.where(USERS.exposed, NOISE, np.nan)),
    "outcome copied": leak(USERS.converted * PRICE),
    "outcome in a label": leak(
        np.where(USERS.converted, "order " + USERS.user_id.astype(str), None)
    ),
    "amount copied": (
        USERS.assign(leak=-USERS.mood),
        {"features": ["interest", "leak"], "outcomes": ["mood"]},
    ),
    "strong predictor": (
        USERS.assign(before=USERS.mood + 0.4 * NOISE),
        {"features": ["interest", "before"], "outcomes": ["mood"]},
    ),
    "confounder kept": (
        USERS,
        {"features": ["interest", "age"], "null_outcomes": ["newsletter", "mood", "lottery"]},
    ),
    "confounder left out": (USERS, {"features": ["age"], "null_outcomes": ["newsletter"]}),
    "signed null outcome": (USERS, {"features": ["age"], "null_outcomes": ["mood"]}),
    "one-sided null outcome": (
        USERS.assign(newsletter=USERS.newsletter & USERS.exposed),
        {"features": ["interest"], "null_outcomes": ["newsletter"]},
    ),
    "one huge order": (
        BASE.assign(spend=BASE.converted * 50 + (BASE.user_id == 1) * 500_000),
        {"outcomes": ["spend"]},
    ),
    "constants": (
        BASE.assign(one=1, nothing=np.nan, same="x"),
        {"features": ["segment", "one", "nothing", "same"]},
    ),
}


@pytest.fixture(scope="module")
def built(project):
    studies = [
        study(name, project.save(f"table_{number}", table), **settings)
        for number, (name, (table, settings)) in enumerate(STUDIES.items())
    ]
    for world in ("no_effect", "many_levels"):
        simulation = simulate(world)
        table = project.save(world, simulation.tables["users"])
        studies.append(simulation.studies[0] | {"table": table})
    project.build(studies)
    return project


@pytest.mark.parametrize(
    "name",
    [
        "base",
        "impossible controls",
        "rescaled scores",
        "randomized",
        "narrow audience",
        "strong predictor",
        "confounder kept",
        "constants",
        "no_effect",
        "many_levels",
    ],
)
def test_sound_studies_pass(built, name):
    row = built.row("lift", study=name)
    assert row.verdict == "pass", row.reason
    assert row[["difference", "selection"]].notna().all()


@pytest.mark.parametrize(
    ("name", "check", "words"),
    [
        ("certain control", "effective_size", "a few users carry most of its weight"),
        ("no counterpart", "overlap", "about 500 of the exposed (20%) have no counterpart"),
        ("flat scores", "balance", 'out of balance on "segment"'),
        ("no control conversions", "events", "none among the controls"),
        ("twenty exposed", "effective_size", "effective size of only 20"),
        ("one huge order", "concentration", 'One user holds 99% of "spend" among the exposed'),
        ("exposure copied", "exposure_giveaway", '"leak" all but determines exposure'),
        ("exposure in a label", "exposure_giveaway", '"leak" all but determines exposure'),
        ("exposure in a gap", "exposure_giveaway", '"leak" all but determines exposure'),
        ("outcome copied", "outcome_giveaway", '"leak" all but determines the outcome "converted"'),
        ("outcome in a label", "outcome_giveaway", '"leak" all but determines the outcome'),
        ("amount copied", "outcome_giveaway", '"leak" all but determines the outcome "mood"'),
        ("confounder left out", "null_outcome", 'null outcome "newsletter"'),
        ("signed null outcome", "null_outcome", 'null outcome "mood"'),
        ("one-sided null outcome", "null_outcome", 'null outcome "newsletter"'),
    ],
)
def test_unsound_studies_fail_say_why_and_show_no_adjusted_figure(built, name, check, words):
    row = built.row("lift", study=name)
    assert row.verdict == "fail"
    assert words in row.reason
    assert row[ADJUSTED].isna().all()
    assert len(built.table("checks", study=name, check_name=check, status="fail")) >= 1
    kept = built.row("estimates", study=name, outcome=row.outcome, estimator="doubly_robust")
    assert pd.notna(kept.difference)


def test_too_few_events_judge_only_their_outcome(built):
    rare = built.row("lift", study="three conversions", outcome="rare")
    assert rare.verdict == "fail"
    assert "2 converters among the exposed and 1 among the controls" in rare.reason
    assert built.row("lift", study="three conversions", outcome="converted").verdict == "pass"


def test_a_warning_keeps_the_figures(built):
    row = built.row("lift", study="some conversions")
    assert (row.verdict, row.reason[:14]) == ("warn", "Too few events")
    assert row[ADJUSTED].notna().all()


def test_a_small_lack_of_overlap_is_measured_and_tolerated(built):
    check = built.row("checks", study="few without counterpart", check_name="overlap")
    assert (check.status, check.threshold) == ("pass", 0.05)
    assert check.value == pytest.approx(50 / 2050, abs=0.01)


def test_a_small_arm_may_lack_a_rare_level_by_chance(built):
    level = built.row("balance", study="rare level", level="rare")
    assert abs(level.rank_imbalance_after) > 0.25
    assert level.status == "not_evaluated"
    assert built.row("lift", study="rare level").verdict == "warn"


def test_the_effective_size_is_that_of_the_weights(built):
    sizes = built.table("checks", study="base", check_name="effective_size").set_index("subject")
    assert sizes.value.to_dict() == pytest.approx({"exposed": 2000, "control": 3200})


def test_a_check_that_could_not_run_is_never_a_pass(built):
    assert built.row("checks", study="base", check_name="null_outcome").status == "not_evaluated"
    assert built.row("checks", study="randomized", check_name="balance").status == "not_evaluated"
    assert built.row("checks", study="confounder kept", subject="lottery").status == "not_evaluated"


def test_a_study_without_features_says_what_it_assumes(built):
    assert "only if exposure was randomized" in built.row("lift", study="randomized").reason


def test_constant_features_are_reported(built):
    balance = built.table("balance", study="constants")
    assert set(balance.feature[balance.is_constant]) == {"one", "nothing", "same"}
    for feature in ("one", "nothing", "same"):
        check = built.row("checks", study="constants", check_name="balance", subject=feature)
        assert (check.status, "constant" in check.message) == ("not_evaluated", True)


@pytest.mark.parametrize(
    "name", ["lift", "checks", "balance", "distributions", "overlap", "selection", "chunks"]
)
def test_no_result_holds_nan_or_infinity(built, name):
    for column in built.table(name).select_dtypes(float):
        assert built.query(f'from adlift_{name} where not isfinite("{column}")').empty, column


def test_the_generic_tests_find_the_offending_rows(built):
    calls = {
        "sound": "verdict('adlift_lift', studies=['base', 'some conversions'])",
        "strict": "verdict('adlift_lift', studies=['base', 'some conversions'], accept='pass')",
        "all": "verdict('adlift_lift')",
        "misspelt": "verdict('adlift_lift', studies='bsae')",
        "balanced": "balanced('adlift_balance', studies=['base', 'flat scores', 'rare level'])",
        "by size": "balanced('adlift_balance', studies=['base', 'rare level'], max_imbalance=0.1)",
    }
    sql = built.compile(
        {key: f"{{{{ adlift.test_adlift_{call} }}}}" for key, call in calls.items()}
    )
    assert {key: set(built.query(query).study) for key, query in sql.items()} == {
        "sound": set(),
        "strict": {"some conversions"},
        "all": set(built.table("lift", verdict="fail").study),
        "misspelt": {"bsae"},
        "balanced": {"flat scores"},
        "by size": {"rare level"},
    }


def test_users_can_change_and_turn_off_thresholds(fresh_project):
    studies = [
        study(name, fresh_project.save(name, STUDIES[name][0]), **SUPPLIED)
        for name in ("base", "flat scores", "no counterpart")
    ]
    changes = {"balance": {"fail": None}, "overlap": {"fail": 0.3}, "events": {"warn": 100}}
    fresh_project.run(studies, adlift_thresholds=changes)
    assert set(fresh_project.table("lift").verdict) == {"warn"}
    check = fresh_project.row("checks", study="base", check_name="events")
    assert (check.value, check.threshold, check.status) == (90, 100, "warn")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"balanse": {"fail": 0.3}}, 'unknown key "balanse"; did you mean "balance"?'),
        ({"overlap": {"fail": "10%"}}, "fail must be a number from 0 up, or null to turn it off"),
    ],
)
def test_a_mistake_in_the_thresholds_is_named(built, changes, words):
    variables = {"adlift_studies": [], "adlift_thresholds": changes}
    assert words in built.dbt("run", variables=variables, fails=True)
