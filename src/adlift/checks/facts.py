"""What a sentence is made from, and how it writes figures."""

import json
import math
from typing import Any

from adlift.warehouse import Row


class Facts:
    """A row's columns, and the JSON that the macro `_facts` wrote. What is absent is None."""

    def __init__(self, row: Row, written: str | None) -> None:
        self._known = row | json.loads(written or "{}")

    def __getattr__(self, name: str) -> Any:
        return self._known.get(name)


def percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{math.floor(100 * share + 0.5)}%"


def count(number: float) -> str:
    return f"{round(number):,}"


def log_end(facts: Facts) -> str:
    """The end of a sentence about unfinished windows: which log ends when, and what to do."""
    logs = f"adlift_{facts.first_log_to_end} is" if facts.first_log_to_end else "the logs are"
    ending = f", as {logs} complete only through {facts.last_day}" if facts.last_day else ""
    if facts.first_log_to_end == "impressions":
        return (
            f"{ending}; load the later impressions or, if the campaign ended then, make that day "
            "the end of the study, or set adlift_complete_through."
        )
    return f"{ending}; run again later, shorten window_days, or set adlift_complete_through."
