"""The public macros, compiled by dbt and run on plain tables."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from tests import oracles

TEMPLATES = {
    "rate": "{{ adlift.weighted_rate('t', 'y', 'w') }}",
    "effect": "{{ adlift.weighted_effect('t', 'y', 'z', 'w') }}",
    "grouped": "{{ adlift.weighted_effect('t', 'y', 'z', 'w', group_by='g') }}",
    "clustered": "{{ adlift.weighted_effect('t', 'y', 'z', 'w', cluster='c') }}",
    "counted": "{{ adlift.weighted_effect('t', 'y', 'z', frequency='f') }}",
    "robust": "{{ adlift.doubly_robust_effect('t', 'y', 'z', 'w', 'v', 'm0', 'm1', cluster='c') }}",
    "p_value": "select {{ adlift._normal_p_value('z') }} as p from t",
}


@pytest.fixture(scope="module")
def run(project):
    compiled = project.compile(TEMPLATES)
    connection = duckdb.connect()

    def run_on(name, table):
        connection.register("t", table)
        return connection.sql(compiled[name]).df()

    return run_on


def random_table(seed, size=200):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "y": rng.lognormal(size=size),
            "z": np.arange(size) % 3 == 0,
            "w": rng.lognormal(size=size),
            "v": rng.random(size),
            "m0": rng.random(size),
            "m1": rng.random(size),
            "c": rng.integers(0, size // 3, size),
        }
    )


def assert_figures(row, expected):
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-9)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(seed=st.integers(0, 10**6), size=st.integers(30, 300))
def test_estimators_equal_numpy(run, seed, size):
    t = random_table(seed, size)
    assert_figures(run("effect", t).iloc[0], oracles.effect(t.y, t.z, t.w))
    assert_figures(run("clustered", t).iloc[0], oracles.effect(t.y, t.z, t.w, cluster=t.c))
    assert_figures(run("robust", t).iloc[0], oracles.effect(t.y, t.z, t.w, t.v, t.m0, t.m1, t.c))


def test_an_unweighted_rate_has_scipys_standard_error(run):
    table = random_table(1).assign(w=1)
    expected = {"rate": table.y.mean(), "rate_se": stats.sem(table.y), "effective_size": 200}
    assert_figures(run("rate", table).iloc[0], expected)


def test_null_is_a_group_like_any_other(run):
    table = random_table(2).assign(g=["a", None] * 100)
    rows = run("grouped", table)
    part = table[table.g.isna()]
    assert len(rows) == 2
    assert_figures(rows[rows.g.isna()].iloc[0], oracles.effect(part.y, part.z, part.w))


def test_counted_rows_give_the_textbook_interval(run):
    table = pd.DataFrame({"z": [1, 1, 0, 0], "y": [1, 0, 1, 0], "f": [30, 970, 20, 980]})
    row = run("counted", table).iloc[0]
    interval = stats.contingency.relative_risk(30, 1000, 20, 1000).confidence_interval()
    assert row.amplifier == pytest.approx(1.5)
    assert (row.amplifier_low, row.amplifier_high) == pytest.approx(tuple(interval), rel=1e-3)


def test_the_two_intervals_and_the_p_value_agree_about_no_effect(run):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"g": np.arange(24_000) // 12, "z": np.arange(24_000) % 2, "w": 1})
    table["y"] = rng.lognormal(table.z * rng.normal(size=2_000)[table.g], 1.5)
    rows = run("grouped", table)
    plainly_above = rows.difference > 1.959964 * rows.difference_se
    assert (plainly_above != (np.log(rows.amplifier) > 1.959964 * rows.log_amplifier_se)).any()
    above, below = rows.difference_low > 0, rows.difference_high < 0
    assert (above == (rows.amplifier_low > 1)).all() and (below == (rows.amplifier_high < 1)).all()
    assert ((above | below) == (rows.p_value < 0.05)).all()


def test_unusable_rows_are_left_out_and_counted(run):
    table = random_table(3).astype({"z": float})
    bad = table.head(5).assign(y=[None, np.inf, 1, 1, 1], z=[1, 1, 2, None, 0], w=[1, 1, 1, 1, -1])
    row = run("effect", pd.concat([table, bad.astype({"y": float})])).iloc[0]
    assert row.rows_left_out == 5
    assert_figures(row, oracles.effect(table.y, table.z == 1, table.w))


def test_what_is_undefined_is_null(run):
    table = random_table(4)
    no_control_events = run("effect", table.assign(y=table.y * table.z)).iloc[0]
    assert no_control_events.difference > 0
    assert no_control_events[["amplifier", "log_amplifier_se", "amplifier_high"]].isna().all()
    assert run("effect", table[table.z]).iloc[0][["control_rate", "difference"]].isna().all()
    assert run("effect", table.head(0)).iloc[0][["exposed_rate", "p_value"]].isna().all()


def test_p_values_equal_scipys(run):
    z = np.array([0, 0.3, -1, 1.96, 3, -6, 10, 50])
    p = run("p_value", pd.DataFrame({"z": z})).p
    assert p.to_numpy() == pytest.approx(2 * stats.norm.sf(abs(z)), rel=1e-6, abs=1e-300)


@pytest.mark.parametrize("estimand", ["ATE", "ATTE"])
def test_doubly_robust_terms_give_doublemls_estimate(run, real_data, reference, estimand):
    """DoubleML does not normalise its weights. Scaling the residuals by their sum undoes ours."""
    data = pd.read_parquet(real_data / "sipp_401k.parquet")
    z = data.treated == 1
    w, v = oracles.weights({"ATE": "population", "ATTE": "treated"}[estimand], z, data.ml_m)
    own = np.where(z, data.ml_g1, data.ml_g0)
    y = own + (data.net_tfa - own) * np.where(z, w[z].sum(), w[~z].sum()) / v.sum()
    table = pd.DataFrame(
        {"y": y, "z": z, "w": w, "v": v, "m0": data.ml_g0, "m1": data.ml_g1, "c": data.unit_id}
    )
    expected = reference["sipp_401k"]["doubleml"][estimand]["estimate"]
    assert run("robust", table).difference[0] == pytest.approx(expected, rel=1e-8)
