"""Macros compiled by dbt for each engine, and run on plain tables."""

import duckdb
import pyarrow as pa
import pytest

from tests import macro_cases
from tests.spark.inputs import ODD_NAME

CELLS = {
    "double": [0.0, 7.0, -2.5, 12345678.0, 12345678.25, 9007199254740992.0, float("nan"), None],
    "text": ["1,234.5", "(5)", "$ 3", "12%", "yes", "1d", "7\n", "", None],
    "time": [
        *["2026-03-08 01:30:00", "2026-07-01T12:00:00.25", "2026-07-01", "2026-02-30", "2026"],
        *["14:30", "soon", None],
    ],
    "zoned": ["2026-07-01T12:00:00Z", "2026-07-01 12:00:00+02:00", "2026-07-01 12:00:00 UTC"],
    "day": [
        "9/1/2026",
        "31.01.26",
        "20260109",
        "2026/1/9",
        "9 Jan 2026",
        "JANUARY 9, 2026",
        "31/2/2026",
    ],
}
TEXT_COLUMN = (
    "{'sql': 'cell', 'type': 'text', 'reading': 'number', 'is_formatted': true,"
    " 'decimal_mark': '.', 'has_flags': true}"
)
EXPRESSIONS = {
    "id": ("double", "{{ adlift._as_label({'sql': 'cell', 'type': 'number'}) }}"),
    "number": ("text", "{{ adlift._as_number(" + TEXT_COLUMN + ") }}"),
    "days": ("time", "{{ adlift._days_since_1970('cell') }}"),
    "local": ("time", "{{ adlift._local_instant('cell') }}"),
    "instant": ("zoned", "{{ adlift._instant('cell') }}"),
    "wall_time": ("zoned", "cast({{ adlift._wall_time(adlift._instant('cell')) }} as string)"),
    "day": ("day", "cast({{ adlift._parse_day('cell', {}, '%d-%m') }} as string)"),
    "literal": ("zoned", "{{ adlift._text(var('odd')) }}"),
}
TEMPLATES = macro_cases.QUERIES | {
    name: f"select place, {expression} as result from {cells}_cells"
    for name, (cells, expression) in EXPRESSIONS.items()
}


@pytest.fixture(scope="module")
def on_spark(small_spark, tmp_path_factory):
    project = small_spark(tmp_path_factory.mktemp("compiled"), "local[1]")
    # Without the cache, compiling starts no Spark.
    project.environment["DBT_POPULATE_CACHE"] = "false"
    return project


@pytest.fixture(scope="module")
def both(project, on_spark, session):
    variables = {"adlift_studies": [], "adlift_timezone": "America/New_York", "odd": ODD_NAME}
    for_spark, for_duckdb = (each.compile(TEMPLATES, variables) for each in (on_spark, project))

    tables = {
        f"{name}_cells": pa.table({"place": range(len(cells)), "cell": cells})
        for name, cells in CELLS.items()
    }
    connection = duckdb.connect()
    for name, table in (tables | {"visits": pa.table(macro_cases.visits())}).items():
        connection.register(name, table)
        session.createDataFrame(table).createTempView(name)

    def run(name):
        return session.sql(for_spark[name]).toArrow().to_pandas(), connection.sql(
            for_duckdb[name]
        ).df()

    return run


@pytest.mark.parametrize("name", macro_cases.QUERIES)
def test_a_public_macro_gives_duckdbs_figures(both, name):
    macro_cases.assert_same_groups(*both(name))


@pytest.mark.parametrize("name", EXPRESSIONS)
def test_cells_are_read_as_duckdb_reads_them(both, name):
    found, expected = both(name)
    assert expected.result.notna().any()
    macro_cases.assert_same(found, expected, ["place"], tolerance=1e-13)


def test_a_csv_file_is_refused(on_spark):
    reading = "{{ adlift._open('a study', {'path': 'users.csv'}) }}"
    output = on_spark.dbt("compile", "--inline", reading, fails=True)
    assert "reads Parquet files but not CSV" in output
