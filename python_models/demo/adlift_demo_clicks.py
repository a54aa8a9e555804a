"""One row for each user of the demo's simulated app campaign."""

from typing import Any

from adlift.simulation import simulate


def model(dbt: Any, session: Any) -> Any:
    return simulate("clicks", 100_000).tables["users"]
