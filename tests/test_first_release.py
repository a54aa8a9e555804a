"""What release 0.1.0 stored opens whole. It wrote format_1.tar.xz, from the inputs in it."""

import json
import tarfile
from pathlib import Path

import pandas as pd

from tests.staging import Staged


def test_a_database_and_an_export_of_the_first_release_open_whole(fresh_project, monkeypatch):
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as released:
        released.extractall(fresh_project.folder, filter="data")
    tables = fresh_project.query("show tables").name
    before = {name: fresh_project.query(f"from {name}") for name in tables}
    settings = json.loads((fresh_project.folder / "vars.json").read_text())
    export = fresh_project.folder / "export"
    old_run = (export / "latest").resolve()
    assert "finished" in fresh_project.adlift("summary", "--export", export)
    fresh_project.adlift("report", "--export", export, "--out", export / "report.html")

    monkeypatch.chdir(fresh_project.folder)
    hashes = Staged(settings["adlift_studies"])["comparisons"].settings_hash
    assert set(hashes) == set(before["adlift_lift_history"].settings_hash)
    for each in settings["adlift_studies"]:
        each["table"]["path"] = str(fresh_project.folder / each["table"]["path"])
    fresh_project.dbt("compile", "--select", "adlift_int_table_units", variables=settings)
    fresh_project.dbt(
        "build", variables=settings | {"adlift_only": "running", "adlift_export": str(export)}
    )
    for name, old in before.items():
        old = old if "history" in name else old[old.study == "finished"]
        new = fresh_project.query(f"from {name}")
        kept = new[new.run_id.isin(old.run_id)][old.columns]
        pd.testing.assert_frame_equal(
            *(rows.sort_values([*rows], ignore_index=True) for rows in (kept, old)),
            check_dtype=False,
        )
    history = pd.read_parquet(export / "latest/adlift_lift_history.parquet")
    assert history.groupby("study").run_id.nunique().to_dict() == {"finished": 1, "running": 2}
    assert (old_run / "adlift_lift.parquet").exists()
