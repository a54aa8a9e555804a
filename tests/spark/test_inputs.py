"""Spark reads the cells of an input as DuckDB does."""

import unicodedata

import pandas as pd
import pytest

from adlift.mistakes import MistakeError
from tests.macro_cases import assert_same
from tests.spark.inputs import ODD_NAME
from tests.staging import Staged, staged_log
from tests.tables import base_table, study

ROWS = 7
CASES = {
    "float ids": {"user_id": [0.0, 7.0, -2.5, 12345678.0, 12345678.25, 2.0**53, float("nan")]},
    "numbers": {"value": ["1,234.5", "(5)", "$ 3", "12", "1d", "7\n", ""]},
    "times": {
        "event_at": [
            *["2026-03-08 01:30:00", "2026-07-01T12:00:00.25", "2026-07-01", "2026-07-02 9:05"],
            *["2026-02-30", "2026", "14:30"],
        ]
    },
    "zones": {
        "event_at": [
            f"2026-07-01 12:00:00{zone}"
            for zone in ("Z", "+02:00", " UTC", " BST", " EDT", " Asia/Tokyo", " ??")
        ]
    },
    "days": {
        "event_at": [
            *["9/1/2026", "31.01.26", "20260109", "2026/1/9", "9 Jan 2026 2:30 PM"],
            *["JANUARY 9, 2026", "31/2/2026"],
        ]
    },
    "labels": {"outcome": ["é", unicodedata.normalize("NFD", "é"), ODD_NAME, " a ", "", None, "b"]},
}


@pytest.mark.parametrize("name", CASES)
def test_cells_are_read_as_duckdb_reads_them(session, project, name):
    columns = {"user_id": 1, "event_at": "2026-03-01", "placement": "ad", "outcome": "purchase"}
    rows = pd.DataFrame(columns | {"event_id": range(ROWS)} | CASES[name])
    found, expected = (
        staged_log(project.save(name, rows), each, adlift_timezone="America/New_York")["log_lines"]
        .query("log_name == 'outcomes'")
        .drop(columns="user_key")
        for each in (session, None)
    )
    assert len(expected) == ROWS
    assert_same(found, expected, ["event_id"], tolerance=1e-16)


@pytest.mark.parametrize("suffix", ["jsonl", "xlsx"])
def test_other_formats_are_read(session, tmp_path, suffix):
    path, table = tmp_path / f"users.{suffix}", base_table()[:100]
    if suffix == "xlsx":
        table.to_excel(path)
    else:
        table.to_json(path, orient="records", lines=True)
    rows = Staged([study("a", {"path": str(path)})], session, "default")["table_rows"]
    assert (len(rows), rows.is_converter.sum()) == (100, 20)


def test_the_users_sql_sees_a_workbooks_zoned_times_as_instants(session, tmp_path):
    seen = ["2026-03-01 12:00:00+02:00"] * 60 + ["2026-03-01 12:00:00Z"] * 40
    base_table()[:100].assign(seen=seen).to_excel(tmp_path / "users.xlsx")
    table = {"path": str(tmp_path / "users.xlsx"), "where": "seen < timestamp '2026-03-01 11:00'"}
    assert len(Staged([study("a", table)], session, "default")["table_rows"]) == 60


def test_failing_sql_stops_only_its_study(session, project):
    table = project.save("base", base_table())
    conditions = {"unbound": "agee > 3", "failing": "raise_error(segment) is null", "good": None}
    studies = [study(name, table, eligible=sql) for name, sql in conditions.items()]
    assert set(Staged(studies, session, "default").problems) == {"unbound", "failing"}


def test_a_csv_file_is_refused(session):
    with pytest.raises(MistakeError, match="load a CSV file into a table"):
        Staged([study("a", {"path": "users.csv"})], session, "default")
