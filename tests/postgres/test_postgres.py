"""adlift as a package of a project on PostgreSQL: the macros work, and studies are refused."""

import json

import duckdb
import pandas as pd
import pytest

from tests import macro_cases
from tests.tables import study


@pytest.fixture(scope="module")
def built(folder, dbt, cursor):
    """What `dbt build` printed, with a model for each call. DuckDB builds the same models."""
    visits = macro_cases.visits()
    cursor.execute(
        "create table visits (exposed boolean, converted boolean, orders integer, spend float8,"
        " weight float8, guess float8, copies smallint, household bigint, region text)"
    )
    cursor.executemany(f"insert into visits values ({', '.join(['%s'] * 9)})", visits.values)
    with duckdb.connect(folder / "shop.duckdb") as connection:
        connection.from_df(visits).create("visits")
    for name, query in macro_cases.QUERIES.items():
        (folder / "models" / f"{name}.sql").write_text(query)
    dbt("run", "--target", "duckdb", "--select", "package:shop")
    return dbt("build", "--warn-error")


@pytest.mark.parametrize("name", macro_cases.QUERIES)
def test_a_macro_gives_duckdbs_figures(built, folder, cursor, name):
    cursor.execute(f"select * from {name}")
    found = pd.DataFrame(cursor.fetchall(), columns=[column.name for column in cursor.description])
    with duckdb.connect(folder / "shop.duckdb") as connection:
        macro_cases.assert_same_groups(found, connection.table(name).df())


def test_the_package_builds_nothing_of_its_own(built, cursor):
    assert f"TOTAL={len(macro_cases.QUERIES)}\n" in built
    cursor.execute("select nspname from pg_namespace where nspname like '%adlift%'")
    assert cursor.fetchall() == []


def test_a_study_is_refused_before_any_work(built, dbt):
    studies = [study("mail", {"ref": "rate"})]
    output = dbt("build", "--vars", json.dumps({"adlift_studies": studies}), fails=True)
    assert output.count("studies need Python models") == 1
    assert "`adlift run studies.yml --target postgres`" in output
    assert "START" not in output
    assert "Traceback" not in output
