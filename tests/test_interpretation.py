"""Balance, distributions, selection, chunks, segments and the learners, all built in one run."""

import causaldata
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from adlift.simulation import simulate
from tests.tables import base_table, cell, numbered, study
from tests.test_real_data import HILLSTROM_FEATURES, LALONDE_FEATURES

LEARNERS = ["logistic", "lasso", "pca", "random_forest"]
RNG = np.random.default_rng(2)
BASE = base_table()
RICH = BASE.assign(
    income=np.where(RNG.random(7000) < 0.1, np.nan, RNG.lognormal(2 * BASE.p)),
    seldom=np.where(BASE.user_id % 100 == 0, RNG.random(7000) + BASE.exposed / 5, np.nan),
    email="user" + BASE.user_id.astype(str),
    amount=12.5 * BASE.converted,
)
RICH_SETTINGS = {"propensity": "p", "features": ["segment", "income", "seldom", "email"]}
SEGMENTED = base_table(
    cell(500, 5, 0, segment="controls only", p=0.0),
    cell(20, 10, 1, segment="small", p=0.2),
    cell(80, 10, 0, segment="small", p=0.2),
    cell(200, 2, 1, segment=None, p=0.5),
    cell(200, 2, 0, segment=None, p=0.5),
)
# The controls of "east" are all low, so its high exposed users have no counterpart.
LOPSIDED = BASE.assign(
    region=np.where(
        (BASE.user_id % 2 == 0) & ((BASE.exposed == 1) | (BASE.p < 0.5)), "east", "west"
    )
)
HARD = numbered(
    cell(1000, 100, 1, segment="low"),
    cell(4000, 200, 0, segment="low"),
    cell(1000, 20, 1, segment="high"),
    cell(1000, 10, 0, segment="high"),
)
ARMS = pd.concat(
    [
        BASE.assign(exposed=BASE.exposed.map({1: "targeted", 0: "none"})),
        cell(800, 16, "untargeted", segment="low"),
        cell(200, 20, "untargeted", segment="high"),
    ]
)
STUDIES = {
    "rich": (RICH, RICH_SETTINGS | {"chunks": 4}),
    "shuffled": (RICH.sample(frac=1, random_state=0), RICH_SETTINGS | {"chunks": 4}),
    "one chunk": (BASE, {"chunks": 1}),
    "hard": (HARD, {}),
    "randomized": (BASE, {"features": []}),
    "segmented": (SEGMENTED, {"propensity": "p", "segments": "segment"}),
    "lopsided": (LOPSIDED, {"propensity": "p", "segments": "region"}),
    "failed": (BASE.assign(p=0.3), {"propensity": "p", "segments": "segment"}),
    "arms": (numbered(ARMS), {"exposed": ["targeted", "untargeted"], "control": "none"}),
    **{
        learner: (
            RICH,
            {
                "learner": learner,
                "features": ["segment", "income"],
                "outcomes": ["converted", "amount"],
            },
        )
        for learner in LEARNERS
    },
}


@pytest.fixture(scope="module")
def built(project):
    studies = [
        study(name, project.save(name, table), **settings)
        for name, (table, settings) in STUDIES.items()
    ]
    for world, users in {"phone_system": 400_000, "audience_pool": 30_000}.items():
        simulation = simulate(world, users)
        table = project.save(world, simulation.tables["users"])
        studies.append(simulation.studies[0] | {"table": table, "segments": "mobile"})
    trial, survey = (
        each.load_pandas().data for each in (causaldata.nsw_mixtape, causaldata.cps_mixtape)
    )
    lalonde = {
        "table": project.save("lalonde", pd.concat([trial[trial.treat == 1], survey])),
        "exposure": "treat",
        "outcomes": "re78",
        "features": LALONDE_FEATURES,
    }
    studies += [{"name": each, "estimand": each, **lalonde} for each in ("treated", "population")]
    project.build(studies)
    return project


def test_true_weights_balance_the_feature_that_set_them(built):
    row = built.row("balance", study="rich", feature="segment", level="high")
    assert (row.exposed_mean_before, row.control_mean_before) == pytest.approx((0.5, 0.2))
    assert (row.exposed_mean_after, row.control_mean_after) == pytest.approx((0.5, 0.5))
    assert (row.rank_effect_before, row.rank_effect_after) == pytest.approx((0.65, 0.5))
    assert (row.mean_z_reduction, row.rank_z_reduction) == pytest.approx((100, 100))


def test_a_number_is_tested_where_present_and_for_being_missing(built):
    number, missing = (
        built.table("balance", study="rich", feature="income")
        .sort_values("level", na_position="first")
        .itertuples()
    )
    exposed, control = (RICH.income[RICH.exposed == z] for z in (1, 0))
    expected = stats.mannwhitneyu(exposed, control, use_continuity=False, nan_policy="omit")
    assert number.rank_z_before == pytest.approx(stats.norm.isf(expected.pvalue / 2), abs=1e-9)
    assert number.control_mean_before == pytest.approx(control.mean())
    assert missing.level == "(missing)"
    assert missing.exposed_mean_before == pytest.approx(exposed.isna().mean())


def test_a_number_that_few_users_have_counts_for_little(built):
    number = built.table("balance", study="rich", feature="seldom").query("level.isna()").iloc[0]
    assert number.rank_effect_after > 0.6
    assert 0 < number.rank_imbalance_after < 0.1


def test_a_label_that_names_users_stays_out_of_the_results(built):
    for name in ("balance", "distributions"):
        assert built.row(name, study="rich", feature="email").level == "(other)"


def test_distributions_hold_each_group_s_weighted_shares(built):
    bins = built.table("distributions", study="rich", feature="income").sort_values("bin")
    assert bins.bin.tolist() == list(range(1, len(bins) + 1))
    assert bins.level.iloc[-1] == "(missing)"
    controls = RICH[RICH.exposed == 0]
    for row in bins.iloc[:-1].itertuples():
        inside = controls.income.between(row.bin_low, row.bin_high)
        after = np.average(inside, weights=controls.p / (1 - controls.p))
        assert (row.control_share_before, row.control_share_after) == pytest.approx(
            (inside.mean(), after)
        )
    assert bins.filter(like="share").sum().tolist() == pytest.approx([1] * 4)


def test_the_overlap_histogram_places_the_propensities(built):
    bins = built.table("overlap", study="rich").sort_values("bin")
    assert ((bins.propensity_low <= [0.2, 0.5]) & (bins.propensity_high > [0.2, 0.5])).all()
    assert bins.control_share_before.tolist() == pytest.approx([0.8, 0.2])
    assert bins.control_share_after.tolist() == pytest.approx([0.5, 0.5])


def test_selection_curves_hold_each_group_s_odds(built):
    curves = built.table("selection", study="rich").sort_values(["group_name", "bin"])
    assert curves.group_probability.tolist() == pytest.approx([0.5, 0.8, 0.2, 0.5])
    assert curves.success_odds.tolist() == pytest.approx([50 / 950, 40 / 3960, 20 / 980, 100 / 900])


@pytest.mark.parametrize(
    ("name", "selection"),
    [
        ("rich", "smart_cheating"),
        ("hard", "hard_users"),
        ("randomized", "neutral"),
        ("phone_system", "hard_users"),
        ("audience_pool", "smart_cheating"),
        ("treated", "hard_users"),
    ],
)
def test_selection_says_whom_the_ads_reached(built, name, selection):
    assert built.row("lift", study=name).selection == selection


def test_each_arm_has_its_own_balance_and_selection(built):
    lift = built.table("lift", study="arms").set_index("arm")
    assert lift.selection.to_dict() == {"targeted": "smart_cheating", "untargeted": "neutral"}
    high = built.table("balance", study="arms", level="high").set_index("arm").exposed_mean_before
    assert high.to_dict() == pytest.approx({"targeted": 0.5, "untargeted": 0.2})


def test_the_headline_carries_its_e_values(built):
    row = built.row("lift", study="rich")
    for e, ratio in [(row.e_value, row.amplifier), (row.e_value_bound, row.amplifier_low)]:
        assert e**2 / (2 * e - 1) == pytest.approx(ratio)


def test_chunks_split_the_estimate(built):
    whole = built.row("lift", study="one chunk").amplifier
    assert built.row("chunks", study="one chunk").amplifier == pytest.approx(whole)
    chunks = built.table("chunks", study="rich")
    assert sorted(chunks.chunk) == [1, 2, 3, 4]
    assert chunks.difference.mean() == pytest.approx(0.03, abs=0.002)


def test_segments_have_their_own_effects(built):
    segments = built.table("segments", study="segmented").set_index("segment_value")
    low, high = segments.loc["low"], segments.loc["high"]
    assert (low.exposed_users, low.control_users, low.verdict) == (1000, 4000, "warn")
    assert (low.naive_amplifier, high.naive_amplifier) == pytest.approx((2, 2))
    assert (low.incremental, high.incremental) == pytest.approx((10, 50), abs=1)
    assert high.amplifier_low < 2 < high.amplifier_high


@pytest.mark.parametrize(
    ("name", "value", "verdict", "words"),
    [
        ("segmented", "controls only", "not_estimable", "fewer than 50"),
        ("segmented", "small", "not_estimable", "fewer than 50"),
        ("segmented", "(missing)", "fail", "Too few events"),
        ("lopsided", "east", "fail", "lack overlap"),
        ("failed", "high", "fail", "out of balance"),
    ],
)
def test_a_segment_that_cannot_be_believed_shows_no_effect(built, name, value, verdict, words):
    row = built.row("segments", study=name, segment_value=value)
    assert (row.verdict, words in row.reason) == (verdict, True)
    assert row[["exposed_rate", "amplifier", "difference", "incremental"]].isna().all()


def test_a_withheld_segment_hides_its_small_count(built):
    row = built.row("segments", study="segmented", segment_value="small")
    assert row[["exposed_users", "naive_amplifier"]].isna().all()


def test_a_sampled_study_s_diagnostics_stand_for_all_its_users(built):
    users = pd.read_parquet(built.folder / "phone_system.parquet")
    controls = users[~users.exposed]
    age = built.row("balance", study="phone_system", feature="age")
    assert age.control_units < len(controls) / 5
    assert age.control_mean_before == pytest.approx(controls.age.mean(), abs=0.4)
    mobile = built.row("segments", study="phone_system", segment_value="true")
    assert mobile.control_users == pytest.approx(controls.mobile.sum(), rel=0.02)
    curve = built.table("selection", study="phone_system", group_name="control")
    assert curve.units @ curve.success_rate == pytest.approx(controls.converted.sum(), rel=1e-3)


@pytest.mark.parametrize(
    "name", ["balance", "distributions", "overlap", "selection", "chunks", "checks"]
)
def test_the_order_of_rows_changes_nothing(built, name):
    def rows(study_name):
        query = f"select * exclude (study) from adlift_{name} where study = '{study_name}'"
        return built.query(f"{query} order by all")

    pd.testing.assert_frame_equal(rows("rich"), rows("shuffled"), rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_removes_the_confounding(built, learner):
    assert set(built.table("models", study=learner).learner) == {learner}
    adjusted = built.table("estimates", study=learner).query("estimator != 'naive'")
    assert len(adjusted) == 4
    assert (np.abs(np.log(adjusted.amplifier / 2)) < adjusted.log_amplifier_se).all()


def test_job_training_has_no_overlap_for_the_population(built):
    row = built.row("lift", study="population")
    assert (row.verdict, "lack overlap" in row.reason) == ("fail", True)
    assert "set the estimand to treated" in row.reason


def test_both_mails_match_the_experiment(fresh_project, real_data, reference):
    expected = reference["hillstrom"]["difference_from_no_email"]
    experiment = {
        "table": {"path": str(real_data / "hillstrom.parquet")},
        "user_id": "unit_id",
        "exposure": "segment",
        "exposed": list(expected),
        "control": "No E-Mail",
        "outcomes": ["visit", "conversion", "spend"],
    }
    features = {"plain": [], "adjusted": HILLSTROM_FEATURES}
    fresh_project.run([{"name": key, "features": features[key], **experiment} for key in features])
    lift = fresh_project.table("lift")
    assert (len(lift), set(lift.verdict)) == (12, {"pass"})
    for row in lift.itertuples():
        margin = (row.difference_high - row.difference) / 4 if features[row.study] else 1e-9
        assert row.difference == pytest.approx(expected[row.arm][row.outcome], abs=margin)
