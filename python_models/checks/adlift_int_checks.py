"""One row for each comparison, check and subject. A row without a measure judges the whole arm.

Key: comparison_id, measure, check_name, subject.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import verdicts


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    measurements = dbt.ref("adlift", "adlift_int_measurements")
    of_effects = dbt.ref("adlift", "adlift_int_effect_measurements")
    thresholds = dbt.ref("adlift", "adlift_stg_thresholds")
    comparisons = dbt.ref("adlift", "adlift_int_comparisons")
    return verdicts.check(connect(session), [measurements, of_effects], thresholds, comparisons)
