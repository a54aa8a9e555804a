"""One row for each user of the demo's simulated campaigns."""

from typing import Any

import pandas as pd

from adlift.simulation import simulate

CAMPAIGNS = {"audience_pool": 150_000, "no_effect": 40_000}


def model(dbt: Any, session: Any) -> Any:
    tables = [
        simulate(campaign, users).tables["users"].assign(campaign=campaign)
        for campaign, users in CAMPAIGNS.items()
    ]
    return pd.concat(tables, ignore_index=True)
