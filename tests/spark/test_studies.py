"""The same studies on Spark and on DuckDB, and then the nights that follow on Spark."""

import os
import subprocess
import time
from threading import Thread

import numpy as np
import pandas as pd
import psutil
import pytest
from filelock import FileLock

from harness.project import DBT, ROOT, Project
from harness.spark import LOCAL_CLUSTER
from tests.macro_cases import assert_same
from tests.spark import inputs

MEASURE = ["study", "arm", "outcome", "metric"]


def exported(project):
    files = (project.folder / "export/latest").iterdir()
    return {file.stem.removeprefix("adlift_"): pd.read_parquet(file) for file in files}


def adlift(project, *arguments):
    return subprocess.run(
        [DBT.with_name("adlift"), *arguments, "--target", "spark"],
        cwd=ROOT,
        env=os.environ | project.environment,
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def on_spark(tmp_path_factory, small_spark):
    return small_spark(tmp_path_factory.mktemp("spark"), "local[2]")


@pytest.fixture(scope="module")
def variables(on_spark):
    return inputs.variables(on_spark)


@pytest.fixture(scope="module")
def spark(on_spark, variables):
    on_spark.dbt("build", variables=variables)
    return exported(on_spark)


@pytest.fixture(scope="module")
def duckdb(project: Project, variables):
    export = variables["adlift_export"] | {"path": str(project.folder / "export")}
    project.dbt("run", variables=variables | {"adlift_export": export})
    return exported(project)


@pytest.fixture(scope="module")
def both(spark, duckdb):
    def rows(name, condition="study == study"):
        return [
            results[name].query(condition, local_dict=vars(inputs)).drop(columns="run_id")
            for results in (spark, duckdb)
        ]

    return rows


def test_every_table_has_duckdbs_columns(spark, duckdb):
    def shapes(results):
        return {
            name: ([(column, rows[column].dtype.kind) for column in rows], set(rows.study))
            for name, rows in results.items()
        }

    assert shapes(spark) == shapes(duckdb)
    assert all(len(rows) for rows in spark.values())


def test_supplied_scores_give_the_same_estimates(both):
    found, expected = both("estimates", "study in @SUPPLIED and estimator != 'doubly_robust'")
    assert set(found.study) == set(inputs.SUPPLIED)
    assert_same(found, expected, [*MEASURE, "estimator"])


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("balance", ["feature", "level"]),
        ("distributions", ["feature", "bin"]),
        ("overlap", ["bin"]),
    ],
)
def test_supplied_scores_give_the_same_diagnostics(both, name, keys):
    assert_same(*both(name, "study in @SUPPLIED"), ["study", "arm", *keys])


def test_every_estimate_is_within_sampling_error(both):
    found, expected = (rows.set_index([*MEASURE, "estimator"]) for rows in both("estimates"))
    assert set(found.index) == set(expected.index)
    errors = np.hypot(found.difference_se, expected.difference_se)
    gaps = (found.difference - expected.difference).abs() / errors
    assert gaps.max(skipna=False) < 2
    # The engines see the same users. Only folds and drawn chances differ, so most gaps are small.
    assert gaps.quantile(0.75) < 0.3
    assert (found.difference_se / expected.difference_se).median() == pytest.approx(1, abs=0.02)


def test_logs_give_the_same_features_and_outcomes(both):
    on_pages = "study in ['uplift', 'synergy', 'audience']"
    before = "^(study|feature|level|.*_before)$"
    balances = (rows.filter(regex=before) for rows in both("balance", on_pages))
    assert_same(*balances, ["study", "feature", "level"])
    assert_same(*both("estimates", f"{on_pages} and estimator == 'naive'"), MEASURE)


def test_the_same_users_are_counted_and_left_out(both):
    # Who has a chance to get the mail is drawn by hash.
    assert_same(*both("attrition", "study != 'mail'"), ["study", "step"])
    columns = [*MEASURE, "first_day", "last_day", "exposed_users", "control_users", "spend"]
    assert_same(*(rows[columns] for rows in both("lift", "study != 'mail'")), MEASURE)


def test_hopeless_studies_get_the_same_reasons(both):
    found, expected = both("lift", "verdict == 'not_estimable'")
    assert set(found.study) == set(inputs.HOPELESS)
    assert_same(found, expected, MEASURE)


def test_every_trouble_has_its_message(spark):
    checks = spark["checks"]
    assert {"warn", "not_evaluated"} <= set(checks.status)
    assert checks[checks.status != "pass"].message.notna().all()
    assert checks[checks.check_name == "events"].subject.notna().all()


def test_no_message_is_joined_with_concat():
    """On Spark one NULL part would make the whole message NULL. Use concat_ws('', ...)."""
    models = (ROOT / "models").rglob("*.sql")
    assert [model.name for model in models if "concat(" in model.read_text()] == []


def test_a_fitted_study_finds_the_known_answer(spark):
    lift = spark["lift"].set_index("study").loc["fitted"]
    assert lift.naive_amplifier == pytest.approx(10 / 3)
    assert lift.amplifier == pytest.approx(2, rel=0.03)


def test_a_portfolios_credits_add_up(spark):
    total = spark["lift"].query("arm == '(all)' and metric == 'conversions'").incremental.item()
    assert spark["attribution"].conversions.sum() == pytest.approx(total)


def test_click_groups_and_scores_agree(both):
    found, expected = (r.set_index(["study", "item", "outcome"]) for r in both("click_strata"))
    assert set(found.index) == set(expected.index)
    half_widths = (expected.tcvr_high - expected.tcvr_low) / 2
    assert ((found.tcvr - expected.tcvr).abs() / half_widths).max(skipna=False) < 0.5

    keys = ["study", "user_id", "item", "outcome"]
    found, expected = (rows.sort_values(keys, ignore_index=True) for rows in both("user_scores"))
    pd.testing.assert_frame_equal(found[keys], expected[keys])
    assert found.propensity.corr(expected.propensity) > 0.9


def test_the_report_reads_the_results_in_a_later_session(on_spark, spark):
    page = on_spark.folder / "report.html"
    done = adlift(on_spark, "report", "--out", page, "--study", "fitted", "--study", "uplift")
    assert done.returncode == 0, done.stderr
    assert "fitted" in page.read_text()
    assert "<svg" in page.read_text()


def test_a_folder_in_use_gets_one_sentence(on_spark, spark):
    with FileLock(on_spark.folder / "adlift.spark/lock"):
        output = on_spark.dbt("run", variables={"adlift_studies": []}, fails=True)
    assert "is locked by another program" in output
    assert "Traceback" not in output


def test_a_killed_run_loses_nothing_and_a_cluster_carries_on(
    on_spark, small_spark, variables, spark
):
    tables = on_spark.folder / "adlift.spark/tables"
    store = tables / "main_adlift_store.db"
    stored = len(list(store.iterdir()))
    listed = [s for s in variables["adlift_studies"] if s["name"] in ("fitted", "treated")]
    tonight = variables | {"adlift_studies": listed, "adlift_only": "fitted"}
    with on_spark.start("run", variables=tonight) as run:
        Thread(target=run.stdout.read, daemon=True).start()
        while len(list(store.iterdir())) < stored + 3:
            assert run.poll() is None
            time.sleep(0.05)
        for child in psutil.Process(run.pid).children():
            child.kill()
        run.kill()
    # As a run killed while it first wrote a table would leave it.
    (tables / "main_adlift_work.db/adlift_int_table_units/_temporary").mkdir()

    on_cluster = small_spark(on_spark.folder, LOCAL_CLUSTER)
    on_cluster.dbt("run", "--full-refresh", variables=tonight)

    after = exported(on_cluster)
    before, lift = spark["lift"], after["lift"]
    assert set(lift.study) == {"fitted", "treated"}
    assert_same(lift[lift.study == "treated"], before[before.study == "treated"], MEASURE)
    old, new = (rows.set_index("study").loc["fitted"] for rows in (before, lift))
    assert new.run_id != old.run_id
    assert new.amplifier == pytest.approx(old.amplifier, rel=1e-9)
    assert len(after["lift_history"]) == len(before) + 1
