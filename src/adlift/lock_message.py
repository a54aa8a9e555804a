"""A dbt-duckdb plugin that turns a locked database file into one sentence.

dbt opens the file before any model or macro runs, and would print a long traceback.
"""

import time
from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError


class Plugin(BasePlugin):  # type: ignore[misc, unused-ignore]
    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        try:
            _connect(creds, config)
        except duckdb.IOException as error:
            if "lock" not in str(error):
                raise DbtRuntimeError(f"adlift: {error}") from None
            holder = str(error).partition("is held in ")[2].partition(")")[0]
            raise DbtRuntimeError(
                f"adlift: the database {creds.path} is locked by another program"
                f"{f', {holder})' if holder else ''}; close it, and let dashboards read the "
                "Parquet files of adlift_export instead."
            ) from None


def _connect(creds: Any, config: dict[str, Any]) -> None:
    """With the profile's own `retries`, which dbt would reach only after this plugin."""
    is_retried = creds.retries and "IOException" in creds.retries.retryable_exceptions
    for attempt in range(creds.retries.connect_attempts - 1 if is_retried else 0):
        try:
            return duckdb.connect(creds.path, config=config).close()
        except duckdb.IOException:
            time.sleep(2**attempt)
    return duckdb.connect(creds.path, config=config).close()
