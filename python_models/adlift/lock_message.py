"""A dbt-duckdb plugin that turns a locked database file into one sentence.

dbt opens the file before any model or macro runs, and would print a long traceback.
"""

from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError


class Plugin(BasePlugin):  # type: ignore[misc, unused-ignore]
    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        try:
            duckdb.connect(creds.path, config=config).close()
        except duckdb.IOException as error:
            if "lock" not in str(error):
                raise DbtRuntimeError(f"adlift: {error}") from None
            holder = str(error).partition("is held in ")[2].partition(")")[0]
            raise DbtRuntimeError(
                f"adlift: the database {creds.path} is locked by another program"
                f"{f', {holder})' if holder else ''}; close it, and let dashboards read the "
                "Parquet files of adlift_export instead."
            ) from None
