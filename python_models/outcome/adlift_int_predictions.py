"""One row for each comparison, measure and unit: its expected outcome in each arm.

Key: comparison_id, measure, unit_id.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import outcome


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    models = dbt.ref("adlift", "adlift_int_outcome_models")
    units = dbt.ref("adlift", "adlift_int_units")
    return outcome.score(connect(session), models, units)
