"""Finds a wrong file or column before dbt starts, by the same look that the run will take."""

import glob
import re
from pathlib import Path

import duckdb

from adlift.inputs.lookout import Lookout
from adlift.mistakes import MistakeError
from adlift.running.needs import needs_of
from adlift.running.variables import Variables, invocation_of
from adlift.staging.input_views import InputViews
from adlift.warehouse.duckdb import DuckDB

# Larger files are not worth reading twice.
MOST_BYTES = 10_000_000
# Text gets its type from its rows. Without them, only these mistakes are certain.
_OF_NAMES = re.compile('which is not a column|there is no column|cannot read "')


def rehearse(variables: Variables, has_rows: bool = True) -> bool:
    """Raises the first mistake. Returns whether it could look at the inputs. Unless `has_rows`,
    some files are empty stand-ins."""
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
        try:
            InputViews(lookout_on(session, is_large), invocation_of(variables, is_large))
        except MistakeError as mistake:
            if (has_rows and not is_large) or _OF_NAMES.search(str(mistake)):
                raise
    return True


def local_duckdb() -> duckdb.DuckDBPyConnection:
    session = duckdb.connect()
    session.execute("set TimeZone = 'UTC'; set enable_progress_bar = false")
    return session


def lookout_on(session: duckdb.DuckDBPyConnection, is_empty: bool = False) -> Lookout:
    # What it would report, the run reports again.
    return Lookout(DuckDB(session, lambda _: None), "memory.main", {}, is_empty)
