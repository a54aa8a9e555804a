"""The public rank test, mean test and E-value, compiled by dbt and run on plain tables."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from harness import false_alarms
from tests import oracles

TEMPLATES = {
    **false_alarms.TEMPLATES,
    "ungrouped": "{{ adlift.rank_test('units', 'x', 'exposed') }}",
    "e_value": "select {{ adlift.e_value('x') }} as e from units",
    "e_value_bound": "select {{ adlift.e_value_bound('low', 'high') }} as e from units",
}
ARM = st.lists(st.tuples(st.integers(-3, 3), st.floats(0.01, 100)), min_size=1, max_size=25)


@pytest.fixture(scope="module")
def sql(project):
    return project.compile(TEMPLATES)


@pytest.fixture(scope="module")
def run(sql):
    connection = duckdb.connect()

    def run_on(name, **columns):
        connection.register("units", pd.DataFrame({"run": 0, "weight": 1.0, **columns}))
        return connection.sql(sql[name]).df()

    return run_on


@pytest.mark.parametrize("levels", [2, 7, 10**9])
@pytest.mark.parametrize("size", [5, 3000])
def test_unit_weights_give_the_statistic_of_scipy(run, levels, size):
    rng = np.random.default_rng([levels, size])
    x, exposed = np.append([0, 1], rng.integers(0, levels, size)), np.arange(size + 2) % 3 == 0
    expected = stats.mannwhitneyu(
        x[exposed], x[~exposed], use_continuity=False, method="asymptotic"
    )
    effect = expected.statistic / exposed.sum() / (~exposed).sum()
    z = np.sign(effect - 0.5) * stats.norm.isf(expected.pvalue / 2)
    row = run("ungrouped", x=x, exposed=exposed).iloc[0]
    assert (row.rank_effect, row.rank_z) == pytest.approx((effect, z), abs=1e-9)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(exposed=ARM, control=ARM)
def test_weighted_statistics_equal_a_sum_over_all_pairs(run, exposed, control):
    (x, w), (y, v) = np.array(exposed).T, np.array(control).T
    is_exposed = np.arange(len(x) + len(y)) < len(x)
    row = run("rank", x=np.append(x, y), exposed=is_exposed, weight=np.append(w, v)).iloc[0]
    w, v = w / w.sum(), v / v.sum()
    wins = (x[:, None] > y) + (x[:, None] == y) / 2
    effect = w @ wins @ v
    variance = w**2 @ (wins @ v - effect) ** 2 + v**2 @ (w @ wins - effect) ** 2
    assert row.rank_effect == pytest.approx(effect, abs=1e-12)
    if variance > 1e-8:
        expected = 2 * stats.norm.sf(abs(effect - 0.5) / np.sqrt(variance))
        assert row.rank_p == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("data", ["hillstrom_confounded", "lalonde_cps", "nhefs"])
@pytest.mark.parametrize("weighting", ["unweighted", "treated", "population", "overlap"])
def test_real_data_give_the_figures_of_r(run, real_data, reference, data, weighting):
    table = pd.read_parquet(real_data / f"{data}.parquet")
    is_weighted = weighting != "unweighted"
    weight = oracles.weights(weighting, table.treated, table.p)[0] if is_weighted else 1.0
    for feature, expected in reference[data]["weightings"][weighting]["features"].items():
        columns = {"x": table[feature], "exposed": table.treated, "weight": weight}
        rank, mean = run("rank", **columns).iloc[0], run("mean", **columns).iloc[0]
        ours = {
            "prob_superiority": rank.rank_effect,
            "mann_whitney_z": rank.rank_z,
            "mean_treated": mean.exposed_mean,
            "mean_control": mean.control_mean,
        }
        assert {key: ours[key] for key in expected} == pytest.approx(expected, rel=1e-9)


def test_the_rank_test_holds_its_level_on_heavy_tails_and_ties(sql):
    rates = false_alarms.false_alarms(sql, runs=1000, users=1000)
    assert rates.rank_p.between(0.03, 0.07).all(), rates
    assert rates["the paper's mean test"].max() > 0.15


def test_a_flag_s_imbalance_is_its_standardised_difference(run):
    x = np.repeat([1, 0, 1, 0], [30, 70, 200, 800])
    row = run("rank", x=x, exposed=np.arange(1100) < 100).iloc[0]
    assert row.rank_imbalance == pytest.approx(0.1 / np.sqrt(0.25 * 0.75))


def test_the_mean_test_equals_numpy_even_far_from_zero(run):
    rng = np.random.default_rng(1)
    x, weight, exposed = rng.integers(0, 50, 400), rng.lognormal(size=400), rng.random(400) < 0.3
    expected = oracles.effect(x, exposed, weight)
    z = expected["difference"] / expected["difference_se"] * np.sqrt(400 / 399)
    variances = [np.cov(x[arm], aweights=weight[arm], ddof=0) for arm in (exposed, ~exposed)]
    row = run("mean", x=x + 1e9, exposed=exposed, weight=weight).iloc[0]
    assert (row.mean_z, row.mean_p, row.std_mean_diff) == pytest.approx(
        (z, 2 * stats.norm.sf(abs(z)), expected["difference"] / np.sqrt(np.mean(variances))),
        abs=1e-5,
    )


@pytest.mark.parametrize("test", ["rank", "mean"])
def test_unusable_rows_are_left_out(run, test):
    clean = {"x": [1, 3, 2, 2, 5], "exposed": [1, 1, 0, 0, 0], "weight": [1, 2, 1, 3, 1]}
    unusable = {
        "x": [None, np.inf, 9, 9, 9, 9],
        "exposed": [1, 0, None, 2, 1, 0],
        "weight": [1, 1, 1, 1, 0, -1],
    }
    dirty = run(test, **{name: clean[name] + unusable[name] for name in clean})
    pd.testing.assert_frame_equal(dirty, run(test, **clean))


def test_what_is_undefined_is_null_group_by_group(run):
    columns = {
        "run": np.repeat(["apart", "constant", "one arm"], 4),
        "x": [1, 1, 0, 0, 0.1, 0.1, 0.1, 0.1, 1, 2, 3, 4],
        "exposed": [1, 1, 0, 0, 1, 1, 1, 0, 1, 1, 1, 1],
    }
    rank, mean = (run(test, **columns).set_index("run") for test in ("rank", "mean"))
    assert rank.rank_effect.dropna().to_dict() == {"apart": 1, "constant": 0.5}
    assert rank.rank_p.dropna().to_dict() == pytest.approx({"apart": 2 * stats.norm.sf(3**0.5)})
    assert mean.mean_z.isna().all()


def test_e_values(run):
    """A confounder of strength E can explain a ratio of at most E^2 / (2E - 1)."""
    ratios = np.array([1, 1.1, 2, 3.9])
    for x in (ratios, 1 / ratios):
        e = run("e_value", x=x).e.to_numpy()
        assert e**2 / (2 * e - 1) == pytest.approx(ratios)
        assert (e >= ratios).all()
    assert run("e_value", x=[0, -1, None]).e.isna().all()
    bounds = run("e_value_bound", low=[2, 0.1, 0.9, None], high=[5, 0.5, 1.2, None]).e
    assert bounds.tolist() == pytest.approx([2 + 2**0.5, 2 + 2**0.5, 1, np.nan], nan_ok=True)
