"""One row for each portfolio's measure, placement and figure. portfolio/rows.py lists them.

Key: comparison_id, measure, figure, bin_from, level, age, other_id.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import portfolio


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    comparisons = dbt.ref("adlift", "adlift_int_comparisons")
    measures = dbt.ref("adlift", "adlift_int_measures")
    measurements = dbt.ref("adlift", "adlift_int_measurements")
    thresholds = dbt.ref("adlift", "adlift_stg_thresholds")
    experiments = dbt.ref("adlift", "adlift_int_experiments")
    sums = dbt.ref("adlift", "adlift_int_portfolio_sums")
    return portfolio.solve(
        connect(session), comparisons, measures, measurements, thresholds, experiments, sums
    )
