"""Simulated campaigns come back to their truth. benchmarks/coverage.py does this at length."""

import numpy as np
import pandas as pd
import pytest

from adlift.simulation import simulate, write
from harness import accuracy
from tests import oracles

pytestmark = pytest.mark.slow


def test_no_effect_reads_as_none(tmp_path):
    figures = accuracy.summary(accuracy.estimates("no_effect", range(500, 525), tmp_path))
    assert abs(figures["bias"]) < 3 * figures["bias_se"]
    assert figures["rmse"] < 0.11
    assert figures["covered"] >= 0.8


@pytest.mark.parametrize("world", ["interactions", "sparse_features", "many_levels"])
def test_confounding_that_is_hard_to_learn_is_removed(built, world):
    naive, adjusted = (
        built.row("estimates", study=world, estimator=name) for name in ("naive", "doubly_robust")
    )
    assert naive.amplifier > 1.4
    assert abs(np.log(adjusted.amplifier)) < 3 * adjusted.log_amplifier_se


def test_retargeting_saturates(fresh_project):
    """It takes the whole store to show that."""
    variables = write("store", fresh_project.folder, seed=7).variables
    (study,) = variables.pop("adlift_studies")
    fresh_project.run([study | {"placement": "retargeting"}], **variables)
    bins = fresh_project.table("response", arm="retargeting", axis="frequency")
    bins = bins.query("metric == 'conversions'").sort_values("bin_from")
    assert bins.amplifier_low.iloc[0] > bins.amplifier.iloc[-1]


@pytest.fixture(scope="module")
def built(project):
    worlds = {"interactions": 60_000, "sparse_features": 30_000, "many_levels": 30_000}
    studies = [
        write(world, project.folder / world, users, seed=7).variables["adlift_studies"][0]
        for world, users in {**worlds, "phone_system": None}.items()
    ]
    simulated = simulate("no_effect_rare", 600_000, seed=7)
    table = project.save("large", simulated.tables["users"])
    large = {**simulated.studies[0], "table": table, "features": "*"}
    project.run(
        [*studies, *({**large, "name": e, "estimand": e} for e in ("treated", "population"))]
    )
    return project


def test_a_campaign_that_looks_harmful_is_found_to_help(built):
    row = built.row("lift", study="phone_system")
    assert row.naive_amplifier == pytest.approx(0.51, abs=0.12)
    assert row.amplifier_low < 1.27 < row.amplifier_high < 1.9


@pytest.mark.parametrize("study", ["treated", "population"])
def test_a_sampled_study_keeps_the_counts_and_naive_figures_of_all_rows(built, study):
    users = pd.read_parquet(built.folder / "large.parquet")
    expected = oracles.effect(users.converted, users.exposed, np.ones(len(users)))
    naive = built.row("estimates", study=study, estimator="naive")
    lift = built.row("lift", study=study)
    assert built.row("models", study=study, model="propensity").training_rows < len(users) / 3
    assert {name: naive[name] for name in expected} == pytest.approx(expected, rel=1e-5)
    assert (lift.exposed_users, lift.control_users) == (users.exposed.sum(), (~users.exposed).sum())
    assert abs(lift.difference) < 1.5 * (lift.difference_high - lift.difference)


def test_sampling_widens_the_standard_error_by_under_five_percent(built):
    """A row that stands for b rows adds b squared times its term; they would add b times it."""
    widening = built.query("""
        select
            sum(power(weight * (adjusted - control_prediction), 2))
            / sum(power(weight * (adjusted - control_prediction), 2) / backscale) as ratio
        from main_adlift_work.adlift_int_terms
        group by comparison_id
    """).ratio
    assert 1 < np.sqrt(widening.max()) < 1.05
