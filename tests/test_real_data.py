"""Public data sets with known answers."""

import causaldata
import pandas as pd
import pytest

from harness.project import Project
from tests import oracles

ESTIMANDS = ["treated", "population", "overlap"]
REFERENCED = ["hillstrom_confounded", "lalonde_cps", "nhefs"]
HILLSTROM_FEATURES = ["recency", "history", "mens", "womens", "zip_code", "newbie", "channel"]
LALONDE_FEATURES = ["age", "educ", "black", "hisp", "marr", "nodegree", "re74", "re75"]
OUR_NAMES = {
    "rate_treated": "exposed_rate",
    "rate_control": "control_rate",
    "difference": "difference",
    "difference_se": "difference_se",
    "ratio": "amplifier",
    "log_ratio_se": "log_amplifier_se",
}


@pytest.fixture(scope="module")
def built(project, real_data, reference):
    def study(name, data, **settings):
        table = {"path": str(real_data / f"{data}.parquet")}
        common = {"name": name, "table": table, "user_id": "unit_id", "exposure": "treated"}
        return common | settings

    supplied = [
        study(
            f"{data} {estimand}",
            data,
            estimand=estimand,
            propensity="p",
            outcomes=reference[data]["outcomes"],
            features=reference[data]["numeric_features"],
        )
        for data in REFERENCED
        for estimand in ESTIMANDS
    ]
    fitted = study("fitted", REFERENCED[0], outcomes="visit", features=HILLSTROM_FEATURES)
    mails = {
        "exposure": "segment",
        "exposed": ["Mens E-Mail", "Womens E-Mail"],
        "control": "No E-Mail",
    }
    test = study(
        "test", "hillstrom", outcomes="visit", features=HILLSTROM_FEATURES, randomized=True
    )
    project.build([*supplied, fitted, test | mails | {"holdout_share": 1 / 3}])
    return project


@pytest.mark.parametrize("data", REFERENCED)
@pytest.mark.parametrize("weighting", ["unweighted", *ESTIMANDS])
def test_supplied_scores_give_the_figures_of_r(built, reference, data, weighting):
    estimand, estimator = ("treated", "naive") if weighting == "unweighted" else (weighting, "ipw")
    expected = reference[data]["weightings"][weighting]
    for outcome, figures in expected["outcomes"].items():
        row = built.row(
            "estimates", study=f"{data} {estimand}", outcome=outcome, estimator=estimator
        )
        assert {key: row[OUR_NAMES[key]] for key in figures} == pytest.approx(figures, rel=1e-8)
        assert row.exposed_effective_size == pytest.approx(expected["ess_treated"], rel=1e-8)
        assert row.control_effective_size == pytest.approx(expected["ess_control"], rel=1e-8)


@pytest.mark.parametrize("estimand", ESTIMANDS)
def test_doubly_robust_estimate_equals_numpy_on_the_same_predictions(built, estimand):
    study = f"nhefs {estimand}"
    units = built.query(f"""
        select * from main_adlift_work.adlift_int_terms
        join main_adlift_work.adlift_int_comparisons using (comparison_id)
        where study = '{study}'
    """)
    weight, target = oracles.weights(estimand, units.is_exposed, units.propensity)
    predictions = units.control_prediction, units.exposed_prediction
    expected = oracles.effect(units.observed, units.is_exposed, weight, target, *predictions)
    row = built.row("estimates", study=study, estimator="doubly_robust")
    assert len(units) == 1566
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-9)


def test_confounded_mail_comes_back_to_the_experiment(built):
    naive = built.row("estimates", study="fitted", estimator="naive")
    adjusted = built.row("estimates", study="fitted", estimator="doubly_robust")
    assert naive.difference == pytest.approx(0.110, abs=0.001)
    assert abs(adjusted.difference - 0.081) < 2 * adjusted.difference_se < 0.015


def test_job_training_comes_back_to_the_experiment(tmp_path):
    """LaLonde (1986), in the sample of Dehejia and Wahba (1999), against survey controls."""
    trial, survey = (
        each.load_pandas().data for each in (causaldata.nsw_mixtape, causaldata.cps_mixtape)
    )
    project = Project(tmp_path)
    table = project.save("lalonde", pd.concat([trial[trial.treat == 1], survey]))
    study = {"table": table, "exposure": "treat", "outcomes": "re78", "features": LALONDE_FEATURES}
    project.run([{"name": f"seed {seed}", "seed": seed, **study} for seed in range(3)])
    assert project.table("estimates", estimator="naive").difference.round().tolist() == [-8498] * 3
    lift = project.table("lift")
    assert (
        lift.difference_low.between(-1500, 1794) & lift.difference_high.between(1794, 4500)
    ).all()


def test_hillstroms_mail_for_men_beats_that_for_women(built):
    row = built.row("contrasts", study="test", arm="Mens E-Mail")
    assert row.difference == pytest.approx(0.0766 - 0.0452, abs=0.001)
    assert row.difference_low > 0.02
    assert set(built.table("lift", study="test").verdict) == {"pass"}
