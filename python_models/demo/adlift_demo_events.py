"""One row for each user and event of the demo's simulated log."""

from typing import Any

import pandas as pd

from adlift.simulation import simulate

USERS = 60_000


def model(dbt: Any, session: Any) -> Any:
    tables = simulate("ad_log", USERS).tables
    return pd.concat(
        [table.assign(source=name) for name, table in tables.items()], ignore_index=True
    )
