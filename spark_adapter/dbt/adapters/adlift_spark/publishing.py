"""Replaces result tables without transactions.

Spark drops a Parquet table before it writes the next. So each result is a view, on a table that is
never changed: a run writes new tables beside the old ones, and only then turns the views to them.
"""

import re
from datetime import UTC, datetime
from typing import Any, TypedDict

from pyspark.sql import SparkSession

VERSION = r"_\d{20}"


class Replacement(TypedDict):
    result: Any
    draft: Any
    is_kept: str


def replace_results(spark: SparkSession, replacements: list[Replacement]) -> None:
    version = f"_{datetime.now(UTC):%Y%m%d%H%M%S%f}"
    for replacement in replacements:
        _write_version(spark, version, **replacement)

    # The history comes first, so that no run is ever shown without being in it.
    results = [replacement["result"] for replacement in replacements]
    for result in sorted(results, key=lambda result: "history" not in result.identifier):
        # `create or replace view` would drop it first.
        verb = "alter" if spark.catalog.tableExists(result.render()) else "create"
        spark.sql(f"{verb} view {result} as select * from {_store(result)}.{result.name}{version}")

    for result in results:
        _drop_old_versions(spark, result, version)


def remove_files(spark: Any, schema: str, table: str) -> None:
    """Remove the folder that Spark would give a table. The table must not exist."""
    path = spark._jvm.org.apache.hadoop.fs.Path(
        spark.catalog.getDatabase(schema).locationUri, table
    )
    path.getFileSystem(spark._jsc.hadoopConfiguration()).delete(path, True)


def _store(result: Any) -> str:
    return f"{result.schema}_adlift_store"


def _write_version(
    spark: SparkSession, version: str, result: Any, draft: Any, is_kept: str
) -> None:
    rows = spark.table(draft.render())
    if spark.catalog.tableExists(result.render()):
        kept = spark.sql(f"select * from {result} where {is_kept}")
        rows = rows.unionByName(kept, allowMissingColumns=True)
    spark.sql(f"create schema if not exists {_store(result)}")
    # Without this, a history would gain a small file with every run.
    rows.hint("rebalance").write.saveAsTable(f"{_store(result)}.{result.name}{version}", "parquet")


def _drop_old_versions(spark: SparkSession, result: Any, version: str) -> None:
    """One is spared, for a reader who began before the view was turned."""
    tables = [row.tableName for row in spark.sql(f"show tables in {_store(result)}").collect()]
    versions = {table for table in tables if re.fullmatch(result.name + VERSION, table)}
    for table in sorted(versions - {result.name + version})[:-1]:
        spark.sql(f"drop table {_store(result)}.{table}")
