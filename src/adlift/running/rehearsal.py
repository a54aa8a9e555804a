"""Finds a wrong file or column before dbt starts, by the same look that the run will take."""

import glob
from pathlib import Path

import duckdb

from adlift.inputs.lookout import Lookout
from adlift.running.needs import needs_of
from adlift.running.variables import Variables, invocation_of
from adlift.staging.input_views import InputViews
from adlift.warehouse.duckdb import DuckDB

# Larger files are not worth reading twice.
MOST_BYTES = 10_000_000


def rehearse(variables: Variables) -> bool:
    """Raises the first mistake. Returns whether it could look at the inputs."""
    paths = [need.relation.path for need in needs_of(invocation_of(variables).settings)]
    if any(path is None or "://" in path for path in paths):
        return False
    patterns = {str(Path(path).expanduser()) for path in filter(None, paths)}
    # A pattern may be absolute, which Path.glob refuses.
    files = [Path(file) for each in patterns for file in glob.glob(each, recursive=True)]  # noqa: PTH207
    is_large = sum(file.stat().st_size for file in files) > MOST_BYTES
    # Only Parquet has its types without its rows.
    if is_large and any(file.suffix != ".parquet" for file in files):
        return False
    with local_duckdb() as session:
        InputViews(lookout_on(session, is_large), invocation_of(variables, is_large))
    return True


def local_duckdb() -> duckdb.DuckDBPyConnection:
    session = duckdb.connect()
    session.execute("set TimeZone = 'UTC'; set enable_progress_bar = false")
    return session


def lookout_on(session: duckdb.DuckDBPyConnection, is_empty: bool = False) -> Lookout:
    # What it would report, the run reports again.
    return Lookout(DuckDB(session, lambda _: None), "memory.main", {}, is_empty)
