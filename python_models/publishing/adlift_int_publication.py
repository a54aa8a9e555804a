"""One row for each result table that this model has written, with where it is to be exported.

Key: result.
"""

from typing import Any

from adlift.session import connect
from adlift.stages import publish

RESULTS: dict[str, str] = {}
"""Where each result is. The materialization fills it in, as a `ref` could defer to production."""


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="adlift_table")
    drafts = dbt.ref("adlift", "adlift_int_drafts")
    return publish.publish(connect(session), drafts, RESULTS)
