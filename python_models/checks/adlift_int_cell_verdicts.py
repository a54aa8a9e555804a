"""One row for each comparison, measure and cell: a segment's value, or an item's click groups.

Key: comparison_id, measure, cell_id.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import verdicts


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    measurements = dbt.ref("adlift", "adlift_int_cell_measurements")
    thresholds = dbt.ref("adlift", "adlift_stg_thresholds")
    of_studies = dbt.ref("adlift", "adlift_int_verdicts")
    return verdicts.of_cells(connect(session), measurements, thresholds, of_studies)
