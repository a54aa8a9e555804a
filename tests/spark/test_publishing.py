"""Replacing results where there are no transactions."""

import pytest
from pyspark.errors import PySparkException

from adlift.warehouse import Replacement, spark_results


def publish(session, schema, **drafts):
    """Each result gets the rows of its query, and keeps those it has."""
    session.sql(f"create schema if not exists {schema}")
    replacements = [
        Replacement(f"{schema}.{name}", f"({query})", is_added="true", is_kept="true")
        for name, query in drafts.items()
    ]
    spark_results.replace(session, replacements)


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
    stored = session.catalog.listTables("changing_adlift_store")
    assert sum(table.name.startswith("history") for table in stored) == 2


def test_one_failed_write_replaces_nothing(session):
    publish(session, "failing", lift="select 1 as run", history="select 1 as run")
    with pytest.raises(PySparkException, match="disk full"):
        failing = "select cast(raise_error('disk full') as integer) as run"
        publish(session, "failing", lift="select 2 as run", history=failing)
    assert rows(session, "failing.lift") == rows(session, "failing.history") == [{"run": 1}]


def test_a_kill_at_any_step_leaves_all_results_on_one_run(session, monkeypatch):
    publish(session, "killed", lift="select 0 as run", history="select 0 as run")
    define, shown = spark_results._define, []
    # Two views learn of the switch, it turns, and the two are made plain again.
    for fatal_step in range(5):
        steps = iter(range(5))

        def dying(*arguments, steps=steps, fatal_step=fatal_step):
            if next(steps) == fatal_step:
                raise KeyboardInterrupt
            define(*arguments)

        monkeypatch.setattr(spark_results, "_define", dying)
        draft = f"select {fatal_step + 1} as run, 'new' as added_{fatal_step}"
        with pytest.raises(KeyboardInterrupt):
            publish(session, "killed", lift=draft, history=draft)
        lift, history = (
            [row["run"] for row in rows(session, f"killed.{name}")] for name in ("lift", "history")
        )
        assert lift == history
        shown.append(lift)
    assert shown == [[0], [0], [0], [0, 4], [0, 4, 5]]
