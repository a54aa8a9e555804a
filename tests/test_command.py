"""What `adlift run` does before dbt starts, and around it. The runs are in test_package.py."""

import os
import subprocess
import sys
import tempfile
import time

import duckdb
import pandas as pd
import pyarrow as pa
import pytest
import yaml

from adlift.cli import main
from adlift.running import rehearsal
from adlift.running.dbt_calls import Dbt
from adlift.running.needs import needs_of
from adlift.running.rehearsal import local_duckdb, lookout_on
from adlift.running.scratch import PREFIX, scratch_folder
from adlift.running.variables import invocation_of, read_variables
from adlift.staging.input_views import InputViews
from harness.made_up_results import LIFT
from harness.project import ROOT
from tests.tables import base_table, study

FILE = {"path": "users.csv"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ADLIFT_DATABASE", raising=False)
    monkeypatch.setattr(Dbt, "_call", lambda *_: pytest.fail("dbt was started"))
    base_table().to_csv("users.csv", index=False)
    return tmp_path


def refusal(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code.startswith("adlift: ")
    assert "\n" not in stop.value.code
    return stop.value.code


def listing(*studies, **more):
    return yaml.safe_dump({"adlift_studies": list(studies), **more})


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("adlift_studies:\n  - name: a\n   table: b", "studies.yml, line 3: this is not valid"),
        ("adlift_complete_through: 2026-02-30", "not valid YAML: day 30 must be in range"),
        ("- name: a", "expected YAML with keys"),
        ("", 'it has no "adlift_studies"'),
        ("adlift_study: []", 'did you mean "adlift_studies"?'),
        (listing(study("a", FILE, outcome="b")), 'unknown key "outcome"; did you mean'),
        (listing(study("a", FILE, features="segmnt")), 'did you mean "segment"?'),
        (listing(study("a", {"path": "user.csv"})), 'cannot read "user.csv"'),
        (listing(study("a", {"ref": "users"})), "a source or a ref needs its dbt project"),
        (listing(study("a", {"path": "{{ env_var('UNSET_') }}"})), "UNSET_ is not set"),
        (listing(study("{{ env_var('DBT_ENV_SECRET_A', 'b') }}", FILE)), "is a secret"),
    ],
)
def test_a_mistake_is_found_before_dbt_starts(folder, text, sentence):
    (folder / "studies.yml").write_text(text)
    assert sentence in refusal("run")
    assert not (folder / "adlift.duckdb").exists()


def test_a_wrong_place_gets_one_sentence(folder):
    assert "there is no such file; `adlift init" in refusal("run", "other.yml")
    assert "call adlift run first" in refusal("report")
    assert "there is nothing to check" in refusal("check")
    (folder / "studies.yml").write_text(listing(study("a", FILE)))
    assert "is not a dbt project" in refusal("run", "--target", "prod")
    assert "either --database or --target" in refusal("run", "--target=a", "--database=b")
    assert 'there is no folder "none"' in refusal("run", "--database", "none/a.duckdb")


def test_a_dotenv_file_is_read_as_dbt_reads_it(folder, capsys, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    (folder / ".env").write_text("USERS_FILE=users.csv")
    (folder / "studies.yml").write_text(
        listing(study("a", {"path": "{{ env_var('USERS_FILE') }}"}))
    )
    main(["check", "studies.yml"])
    assert capsys.readouterr().out == "ok  the settings, and the columns of their files\n"


def test_check_looks_at_the_files_and_at_the_names_alone_of_large_ones(folder, capsys, monkeypatch):
    (folder / "studies.yml").write_text(listing(study("a", FILE)))
    main(["check", "studies.yml"])
    assert capsys.readouterr().out == "ok  the settings, and the columns of their files\n"
    monkeypatch.setattr(rehearsal, "MOST_BYTES", 10)
    main(["check", "studies.yml"])
    assert capsys.readouterr().out == "ok  the settings\n"

    base_table().to_parquet("users.parquet")
    table = {"path": "users.parquet"}
    logs = {f"adlift_{log}": table for log in ("activity", "impressions", "outcomes")}
    uplift = {"name": "a", "kind": "uplift", "placement": "b", "outcomes": "c"}
    for text, sentence in {
        listing(study("a", table, features="segmnt")): 'did you mean "segment"?',
        listing(study("a", {"path": "users.parquet*"}, exposure="x")): "not a column",
        listing(uplift | {"last_days": 7, "window_days": 1}, **logs): 'no column "event_at"',
    }.items():
        (folder / "studies.yml").write_text(text)
        assert sentence in refusal("check", "studies.yml")


def test_vars_come_from_the_option_then_the_file_then_the_project(folder, monkeypatch):
    monkeypatch.setenv("ZONE", "Asia/Tokyo")
    own = {"adlift_only": "a", "adlift_export": "a", "adlift": {"adlift_ignore_ids": [0]}}
    (folder / "dbt_project.yml").write_text(yaml.safe_dump({"vars": own}))
    text = listing(adlift_only="b", adlift_export="b", adlift_timezone="{{ env_var('ZONE') }}")
    (folder / "studies.yml").write_text(text, encoding="utf-8-sig")
    assert read_variables(folder / "studies.yml", folder, "adlift_only: c") == {
        "adlift_studies": [],
        "adlift_only": "c",
        "adlift_export": "b",
        "adlift_ignore_ids": [0],
        "adlift_timezone": "Asia/Tokyo",
    }


def test_a_pull_takes_each_column_that_the_run_reads_and_no_other(folder):
    """The SQL that is written for the narrow tables is that for the wide ones."""
    labels = ["placement", "outcome", "audience", "category", "currency", "event_id", "Region"]
    numbers = "user_id person_id cost value tapped got bought placebo p app visits_a visits_b age"
    numbers += " consent cents bucket"
    wide = pd.DataFrame(dict.fromkeys([*labels, "email"], "a") | {"event_at": [pd.Timestamp(0)]})
    wide = wide.assign(**dict.fromkeys([*numbers.split(), "unused"], 1))
    shared = {"features": ["visits_*", "years"], "segments": "region", "click": "tapped"}
    shared |= {"eligible": "consent = 1 and 'email' <> '' -- unused", "holdout": "bucket < 10"}
    mapped = {"columns": {"years": "age", "euros": {"sql": "cents / 100"}}}
    of_table = {"exposure": "got", "outcomes": ["bought", "euros"], "null_outcomes": "placebo"}
    of_table |= {"propensity": "p", "item": "app", "score": {"path": "new.parquet"}}
    of_logs = {"name": "logs", "kind": "uplift", "placement": "a", "outcomes": "a"}
    logs = ["activity", "impressions", "outcomes", "audiences", "identities"]
    variables = {
        "adlift_studies": [
            study("table", {"path": "table.parquet"} | mapped, **shared, **of_table),
            of_logs | shared | {"last_days": 7, "window_days": 1},
            study("not refreshed", {"path": "absent.parquet"}),
        ],
        "adlift_only": ["table", "logs"],
        "adlift_users": {"path": "users.parquet"} | mapped,
        **{f"adlift_{log}": {"path": f"{log}.parquet"} for log in logs},
    }
    run = invocation_of(variables)
    needed = {need.relation.path: need.columns(wide) for need in needs_of(run.settings)}

    def plans(columns_of):
        for path in needed:
            wide[columns_of(path)].to_parquet(path)
        with local_duckdb() as session:
            views = InputViews(lookout_on(session), run)
        assert views.problems == {}
        return views.plans()

    assert plans(needed.get) == plans(lambda _: list(wide))
    assert not {"email", "unused"} & {name for names in needed.values() for name in names}
    assert "absent.parquet" not in needed
    assert "currency" in needed["outcomes.parquet"]
    assert needed["new.parquet"] == ["user_id", "app", "visits_a", "visits_b", "age"]
    assert needed["activity.parquet"] == ["category", "event_at", "user_id"]


def test_a_folder_that_a_power_cut_left_is_removed_but_not_one_in_use(folder, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    with scratch_folder() as busy:
        left = folder / f"{PREFIX}left"
        left.mkdir()
        for each in (left, busy):
            (each / "input_1.parquet").touch()
            os.utime(each, (time.time() - 3600,) * 2)
        with scratch_folder():
            assert (busy / "input_1.parquet").exists()
            assert not left.exists()
    assert list(folder.glob(f"{PREFIX}*")) == []


@pytest.mark.parametrize("command", ["summary", "--help"])
def test_a_closed_pipe_is_no_error(folder, command):
    with duckdb.connect("adlift.duckdb") as session:
        session.from_arrow(pa.Table.from_pylist([LIFT])).create("adlift_lift")
    reader, writer = os.pipe()
    os.close(reader)
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    call = [sys.executable, "-m", "adlift.cli", command]
    done = subprocess.run(call, stdout=writer, stderr=subprocess.PIPE, env=buffered)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_commands_profile_is_the_repositorys():
    own, carried = (
        yaml.safe_load((folder / "profiles.yml").read_text())["adlift"]["outputs"]["duckdb"]
        for folder in (ROOT, ROOT / "src/adlift/running")
    )
    assert carried == own


def test_every_result_is_a_source():
    (source,) = yaml.safe_load((ROOT / "models/sources.yml").read_text())["sources"]
    results = {path.stem for path in (ROOT / "models/results").glob("*.sql")}
    assert {table["name"] for table in source["tables"]} == results
