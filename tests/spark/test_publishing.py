"""Replacing results where there are no transactions."""

import pytest
from dbt.adapters.adlift_spark.publishing import replace_results
from dbt.adapters.spark import SparkRelation
from pyspark.errors import PySparkException


def publish(session, schema, **drafts):
    """Each result gets the rows of its query, and keeps those it has."""
    session.sql(f"create schema if not exists {schema}")
    replacements = []
    for name, query in drafts.items():
        draft = SparkRelation.create(schema=schema, identifier=f"draft_{name}")
        session.sql(f"create or replace view {draft} as {query}")
        result = SparkRelation.create(schema=schema, identifier=name)
        replacements.append({"result": result, "draft": draft, "is_kept": "true"})
    replace_results(session, replacements)


def rows(session, table):
    return session.table(table).orderBy("run").toArrow().to_pylist()


def test_columns_may_come_and_go_and_old_versions_are_dropped(session):
    publish(session, "changing", history="select 1 as run, 'old' as retired")
    for run in (2, 3):
        publish(session, "changing", history=f"select 'new' as added, {run} as run")
    assert rows(session, "changing.history") == [
        {"run": 1, "retired": "old", "added": None},
        {"run": 2, "retired": None, "added": "new"},
        {"run": 3, "retired": None, "added": "new"},
    ]
    assert len(session.catalog.listTables("changing_adlift_store")) == 2


def test_one_failed_write_replaces_nothing(session):
    publish(session, "failing", lift="select 1 as run", history="select 1 as run")
    with pytest.raises(PySparkException, match="disk full"):
        failing = "select cast(raise_error('disk full') as integer) as run"
        publish(session, "failing", lift="select 2 as run", history=failing)
    assert rows(session, "failing.lift") == rows(session, "failing.history") == [{"run": 1}]
