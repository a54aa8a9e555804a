"""One row for each staging model: its SQL. Or else one row, with the mistake that stops the run.

Key: name.
"""

import sys
from typing import Any

import pandas as pd

VERSION = "0.3.0"


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    given = dbt.ref("adlift", "adlift_stg_vars")
    try:
        from adlift import __version__

        if __version__ != VERSION:
            return _refusal(
                session, f"is at version {__version__} and the dbt package at {VERSION}"
            )
        from adlift.session import connect
        from adlift.stages import plans
    except ImportError as error:
        is_absent = error.name == "adlift"
        return _refusal(session, "is not installed" if is_absent else f"does not load ({error})")
    return plans.write(connect(session), given, schema=str(dbt.this).rpartition(".")[0])


def _refusal(session: Any, problem: str) -> pd.DataFrame:
    extra = "spark" if "spark" in type(session).__module__ else "duckdb"
    remedy = f'`pip install "./dbt_packages/adlift[{extra}]"` fixes that.'
    mistake = f"the Python environment {sys.prefix}: the Python half of adlift {problem}; {remedy}"
    return pd.DataFrame([{"name": "", "plan": "", "mistake": mistake}])
