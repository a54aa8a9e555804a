"""One row for each user and sampled moment: how often, how lately and for how much the user
showed each signal, strictly before it.

Key: user_key, moment.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import histories


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    comparisons = dbt.ref("adlift", "adlift_stg_comparisons")
    signals = dbt.ref("adlift", "adlift_int_log_signals")
    timelines = dbt.ref("adlift", "adlift_int_log_timelines")
    return histories.write(connect(session), comparisons, signals, timelines)
