"""One row: why the learners cannot be loaded, if they cannot.

Key: one row.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import learners


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    comparisons = dbt.ref("adlift", "adlift_stg_comparisons")
    return learners.load(connect(session), comparisons)
