"""One row for each log, and each outcome of a study: where it ends, and which days it lacks.

Key: log_name, event_name.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import coverage


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    volumes = dbt.ref("adlift", "adlift_stg_log_volumes")
    return coverage.measure(connect(session), volumes)
