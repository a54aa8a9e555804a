"""One row for each measure that gets a score for each user: the model.

Key: comparison_id, measure.
"""

from typing import Any

from adlift.clicks import stage
from adlift.session import connect


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    comparisons = dbt.ref("adlift", "adlift_int_comparisons")
    plans = dbt.ref("adlift", "adlift_int_score_plans")
    training = dbt.ref("adlift", "adlift_int_score_training")
    return stage.fit(connect(session), comparisons, plans, training)
