"""One row for each Parquet file that this run exported.

Key: result.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import export


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    publication = dbt.ref("adlift", "adlift_int_publication")
    return export.write(connect(session), publication)
