"""Many runs on one database: what is replaced, what is kept, and what a killed run leaves."""

import resource
import signal
import subprocess
import sys
from types import SimpleNamespace

import duckdb
import pandas as pd
import pytest
from dbt.adapters.duckdb.credentials import Retries

from adlift.export_folder import KEPT_RUNS, new_run
from adlift.lock_message import Plugin
from tests.tables import base_table, study

RUN_ID = "0" * 36


@pytest.fixture(scope="module")
def night(project):
    table = project.save("base", base_table())

    def variables(*names, **more):
        studies = [study(name, table, user_scores=name == "scored") for name in names]
        return {"adlift_studies": studies, "adlift_export": str(project.folder / "out"), **more}

    return variables


def runs(project, name="lift"):
    return dict(project.query(f"select distinct study, run_id from adlift_{name}").to_numpy())


def all_runs(project):
    """The runs in every result table but the history, and in every such exported file."""
    tables = project.query("show tables").name
    files = (project.folder / "out/latest").iterdir()
    stored = [project.query(f"select run_id from {t}") for t in tables if "history" not in t]
    exported = [pd.read_parquet(file) for file in files if "history" not in file.name]
    return tuple({run for rows in each for run in rows.run_id} for each in (stored, exported))


def test_results_are_replaced_study_by_study_and_the_history_keeps_all(project, night):
    project.dbt("build", variables=night("kept", "scored", "dropped"))
    first, first_figures = runs(project), project.row("lift", study="scored")
    exported = {file.stem for file in (project.folder / "out/latest").iterdir()}
    assert exported == set(project.query("show tables").name) - {
        "adlift_user_scores",
        "adlift_attribution",
    }

    # As a release with other columns would have left it.
    with duckdb.connect(project.database) as connection:
        connection.execute("alter table adlift_lift_history add column retired text default 'old'")
        connection.execute("alter table adlift_lift_history drop column p_value")
    export = {"path": str(project.folder / "out"), "user_scores": True}
    variables = night("scored", "kept", adlift_only="scored", adlift_export=export)
    project.dbt("build", "--full-refresh", "--threads", "1", variables=variables)

    second = runs(project)
    assert set(second) == {"kept", "scored"}
    assert first["kept"] == second["kept"] != second["scored"]
    assert runs(project, "estimates") == runs(project, "balance") == second
    amplifier = project.row("lift", study="scored").amplifier
    assert amplifier == pytest.approx(first_figures.amplifier, rel=1e-9)
    assert len(pd.read_parquet(project.folder / "out/latest/adlift_user_scores.parquet")) == 7000

    history = project.table("lift_history").sort_values(["run_at", "study"])
    assert history.study.tolist() == ["dropped", "kept", "scored", "scored"]
    assert history.retired.notna().tolist() == history.p_value.isna().tolist() == [1, 1, 1, 0]
    assert history[history.study == "scored"].settings_hash.nunique() == 1
    assert history.settings_hash.nunique() == 3


def test_a_mistake_or_a_locked_database_replaces_nothing(project, night):
    before = runs(project)
    mistaken = night("kept", "new")
    mistaken["adlift_studies"][1]["outcomes"] = ["convertd"]
    output = project.dbt("build", variables=mistaken, fails=True)
    assert 'study "new": outcomes names "convertd"' in output
    assert "Traceback" not in output
    assert "called by" not in output

    with duckdb.connect(project.database, read_only=True):
        output = project.dbt("run", variables=night("kept"), fails=True)
    assert "is locked by another program" in output
    assert "Traceback" not in output
    assert runs(project) == before


def test_a_profiles_retries_wait_for_a_lock(tmp_path):
    path = str(tmp_path / "held.duckdb")
    hold = (
        f"import duckdb, time; held = duckdb.connect({path!r}); print(flush=True); time.sleep(0.5)"
    )
    with subprocess.Popen([sys.executable, "-c", hold], stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        credentials = SimpleNamespace(path=path, retries=Retries(connect_attempts=5))
        Plugin("lock", {}).update_connection_config(credentials, {})
        duckdb.connect(path).close()
    assert holder.returncode == 0


@pytest.mark.slow
def test_a_killed_run_leaves_one_whole_run_and_the_next_recovers(project, night):
    variables = night("a", "b")
    project.dbt("run", variables=variables)
    for model in ["adlift_int_publication", "adlift_int_exports"]:
        history = len(project.table("lift_history"))
        with project.start("run", variables=variables) as process:
            next(line for line in process.stdout if "START" in line and f"{model} " in line)
            process.kill()
        assert process.returncode == -signal.SIGKILL
        stored, exported = all_runs(project)
        assert len(stored) == len(exported) == 1
        assert len(project.table("lift")) == 2
        assert len(project.table("lift_history")) in (history, history + 2)
        assert stored <= set(project.table("lift_history").run_id)

    project.dbt("run", variables=variables)
    recovered, exported = all_runs(project)
    assert recovered == exported != stored


@pytest.mark.slow
def test_a_full_disk_leaves_the_last_run(project, night):
    before = all_runs(project)
    large = project.save("large", pd.concat([base_table()] * 40).assign(user_id=range(280_000)))
    variables = night() | {"adlift_studies": [study("large", large)]}
    with project.start("run", variables=variables) as process:
        # Past this size writes fail, as they do on a full disk.
        size = project.database.stat().st_size
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, size))
        process.communicate()
    assert process.returncode != 0
    assert all_runs(project) == before
    project.dbt("run", variables=night("a"))
    assert set(runs(project)) == {"a"}


def test_an_export_killed_halfway_is_never_the_latest(tmp_path):
    with new_run(tmp_path, RUN_ID) as run:
        (run / "file").write_text("whole")
    script = f"""
import os, pathlib
from adlift.export_folder import new_run
with new_run(pathlib.Path({str(tmp_path)!r}), {RUN_ID!r}) as run:
    (run / "file").write_text("half")
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert (tmp_path / "latest/file").read_text() == "whole"


def test_only_our_own_old_exports_are_removed(tmp_path):
    (tmp_path / "runs/0 mine").mkdir(parents=True)
    for number in range(KEPT_RUNS + 2):
        with new_run(tmp_path, RUN_ID) as run:
            (run / "file").write_text(str(number))
    assert (tmp_path / "latest/file").read_text() == str(KEPT_RUNS + 1)
    assert len(list((tmp_path / "runs").iterdir())) == KEPT_RUNS + 1
    assert (tmp_path / "runs/0 mine").exists()
