"""One row for each comparison, measure and side whose outcome is fitted: the model.

Key: comparison_id, measure, is_exposed.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import outcome


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    comparisons = dbt.ref("adlift", "adlift_int_comparisons")
    plans = dbt.ref("adlift", "adlift_int_outcome_plans")
    training = dbt.ref("adlift", "adlift_int_outcome_training")
    propensity_models = dbt.ref("adlift", "adlift_int_propensity_models")
    return outcome.fit(connect(session), comparisons, plans, training, propensity_models)
