"""One row for each part of the log models' SQL that depends on what the logs hold.

Key: name.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import log_plans


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    comparisons = dbt.ref("adlift", "adlift_stg_comparisons")
    columns = dbt.ref("adlift", "adlift_stg_columns")
    signals = dbt.ref("adlift", "adlift_int_log_signals")
    measures = dbt.ref("adlift", "adlift_int_log_measures")
    return log_plans.write(connect(session), comparisons, columns, signals, measures)
