"""One row for each comparison and measure: whether to believe it, why, and what is withheld.

Key: comparison_id, measure.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import verdicts


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    checks = dbt.ref("adlift", "adlift_int_checks")
    measures = dbt.ref("adlift", "adlift_int_measures")
    comparisons = dbt.ref("adlift", "adlift_int_comparisons")
    return verdicts.of_measures(connect(session), checks, measures, comparisons)
