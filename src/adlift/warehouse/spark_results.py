"""Replaces result tables where there are no transactions.

Each result is a view, on a table that is never changed. A run writes new tables beside the old
ones. Then it makes each view show the new table only if a one-row view, the switch, names its
version. Turning that switch changes all results in one step.
"""

import re
from datetime import UTC, datetime
from typing import Any

from adlift.warehouse.interface import Replacement

VERSION = r"_\d{20}"


def replace(spark: Any, replacements: list[Replacement]) -> None:
    version = f"_{datetime.now(UTC):%Y%m%d%H%M%S%f}"
    tables = {each.result: _write_version(spark, each, version) for each in replacements}
    switch = f"{_store(min(tables))}.adlift_switch"
    spark.sql(f"create view if not exists {switch} as select '' as version")

    is_switched = f"(select max(version) from {switch}) = '{version}'"
    for result, table in tables.items():
        _define(spark, result, _old_or_new(spark, result, table, is_switched))
    _define(spark, switch, f"select '{version}' as version")

    for result, table in tables.items():
        _define(spark, result, f"select * from {table}")
    for result in tables:
        _drop_old_versions(spark, result, version)


def _parts(result: str) -> list[str]:
    return result.replace("`", "").split(".")


def _store(result: str) -> str:
    return f"{_parts(result)[0]}_adlift_store"


def _write_version(spark: Any, replacement: Replacement, version: str) -> str:
    result = replacement.result
    rows = spark.sql(f"select * from {replacement.draft} where {replacement.is_added}")
    if spark.catalog.tableExists(result):
        kept = spark.sql(f"select * from {result} where {replacement.is_kept}")
        rows = rows.unionByName(kept, allowMissingColumns=True)
    spark.sql(f"create schema if not exists {_store(result)}")
    table = f"{_store(result)}.{_parts(result)[1]}{version}"
    # Without this, a history would gain a small file with every run.
    rows.hint("rebalance").write.saveAsTable(table, "parquet")
    return table


def _old_or_new(spark: Any, result: str, table: str, is_switched: str) -> str:
    new = f"select * from {table} where {is_switched}"
    if not spark.catalog.tableExists(result):
        return new
    details = spark.sql(f"describe extended {result}").collect()
    old = next(row.data_type for row in details if row.col_name == "View Text")
    had = spark.table(result).columns
    columns = ", ".join(
        f"`{each}`" if each in had else "null" for each in spark.table(table).columns
    )
    return f"{new} union all select {columns} from ({old}) as shown where not {is_switched}"


def _define(spark: Any, view: str, query: str) -> None:
    # `create or replace view` would drop it first.
    spark.sql(f"{'alter' if spark.catalog.tableExists(view) else 'create'} view {view} as {query}")


def _drop_old_versions(spark: Any, result: str, version: str) -> None:
    """One is spared, for a reader who began before the switch was turned."""
    name = _parts(result)[1]
    tables = [row.tableName for row in spark.sql(f"show tables in {_store(result)}").collect()]
    versions = {table for table in tables if re.fullmatch(name + VERSION, table)}
    for table in sorted(versions - {name + version})[:-1]:
        spark.sql(f"drop table {_store(result)}.{table}")
