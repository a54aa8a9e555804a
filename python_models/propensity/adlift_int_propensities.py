"""One row for each comparison and unit: its propensity and its weights, backscale included.

Key: comparison_id, unit_id.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import propensity


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    comparisons = dbt.ref("adlift", "adlift_int_comparisons")
    models = dbt.ref("adlift", "adlift_int_propensity_models")
    units = dbt.ref("adlift", "adlift_int_units")
    return propensity.score(connect(session), comparisons, models, units)
