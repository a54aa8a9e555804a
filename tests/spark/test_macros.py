"""Macros compiled by dbt for each engine, and run on plain tables."""

import duckdb
import pyarrow as pa
import pytest

from tests import macro_cases
from tests.spark.inputs import ODD_NAME

INSTANTS = [1772951400000000, 1772955000000000, 1782907200000000, None]
EXPRESSIONS = {
    "wall_time": "cast({{ adlift._wall_time('cell') }} as string)",
    "end_of_day": "{{ adlift._end_of_day(adlift._local_day('cell')) }}",
    "literal": "{{ adlift._text(var('odd')) }}",
}
TEMPLATES = macro_cases.QUERIES | {
    name: f"select place, {expression} as result from cells"
    for name, expression in EXPRESSIONS.items()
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

    tables = {"cells": pa.table({"place": range(len(INSTANTS)), "cell": INSTANTS})}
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
def test_a_private_macro_gives_duckdbs_cells(both, name):
    found, expected = both(name)
    assert expected.result.notna().any()
    macro_cases.assert_same(found, expected, ["place"], tolerance=1e-13)
