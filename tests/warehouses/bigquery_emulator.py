"""Starts the BigQuery emulator, in its own environment, with stand-ins for what it lacks.

They are ours, so they show that adlift's requests make sense, and not that BigQuery takes them:
loading Parquet, `delete`, and a transaction within a script.
"""

import pyarrow as pa
import pyarrow.parquet as pq
from crucible.cli import main
from crucible.dialects.bigquery import statements
from crucible.engine import CommandPlan, Result
from crucible.engine.catalog import qualified
from crucible.server.bigquery import jobs
from sqlglot import exp

own_plan = statements._plan


def plan(tree, context):
    if isinstance(tree, exp.Delete):
        return statements.run_sql(tree.sql("duckdb"), "DELETE", context, returns_rows=False)
    if isinstance(tree, exp.Transaction | exp.Commit):
        step = context.commit if isinstance(tree, exp.Commit) else context.begin
        return CommandPlan(lambda _: step() or Result("TRANSACTION"), "TRANSACTION")
    return own_plan(tree, context)


def load(runner, job, config, data):
    assert (config["sourceFormat"], config["writeDisposition"]) == ("PARQUET", "WRITE_APPEND")
    table = [config["destinationTable"][key] for key in ("projectId", "datasetId", "tableId")]
    session = jobs.DIALECT.new_session(*table[:2])
    with runner.engine.cursor(session) as cursor:
        cursor.register("uploaded", pq.read_table(pa.BufferReader(data)))
        cursor.execute(f"insert into {qualified(*table)} by name from uploaded")
    job.load_statistics = {"inputFiles": "1"}


statements._plan, jobs.Runner._load = plan, load
main()
