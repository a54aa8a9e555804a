"""One row for each placement and kind of event that brings it, and for each log's wrong clock.

Key: log_name, event_name, trigger_rank.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import triggers


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    subjects = dbt.ref("adlift", "adlift_int_log_timed_names")
    neighbours = dbt.ref("adlift", "adlift_int_log_neighbours")
    return triggers.measure(connect(session), subjects, neighbours)
