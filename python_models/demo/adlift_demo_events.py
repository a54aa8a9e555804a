"""One row for each user and event of the demo's two simulated sites, which share their logs."""

from typing import Any

import pandas as pd

from adlift.simulation import simulate

USERS = {"ad_log": 60_000, "store": 15_000}


def model(dbt: Any, session: Any) -> Any:
    site, store = (
        pd.concat(
            table.assign(source=name, world=world)
            for name, table in simulate(world, users).tables.items()
        )
        for world, users in USERS.items()
    )
    store = store.drop(columns="holdout").replace({"outcome": {"purchase": "order"}})
    store["user_id"] += USERS["ad_log"]
    return pd.concat([site, store], ignore_index=True)
