"""One row for each scored measure and unit: its predicted effect and click groups, out of fold.

Key: comparison_id, measure, unit_id.
"""

from typing import Any

from adlift.clicks import stage
from adlift.session import connect


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    models = dbt.ref("adlift", "adlift_int_score_models")
    inputs = dbt.ref("adlift", "adlift_int_score_inputs")
    return stage.score(connect(session), models, inputs)
