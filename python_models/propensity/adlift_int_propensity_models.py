"""One row for each comparison whose propensity is fitted: the model.

Key: comparison_id.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import propensity


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    comparisons = dbt.ref("adlift", "adlift_int_comparisons")
    training = dbt.ref("adlift", "adlift_int_propensity_training")
    return propensity.fit(connect(session), comparisons, training)
