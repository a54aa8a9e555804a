"""What every family of worlds returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, SupportsFloat

import pandas as pd

Json = dict[str, Any]
Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class World:
    """Tables in blocks of rows, so that a large world never has to fit in memory."""

    blocks: Iterable[Tables]
    truth: Json
    studies: list[Json]


def table_study(name: str, features: list[str], **settings: str) -> Json:
    return {
        "name": name,
        "user_id": "user_id",
        "exposure": "exposed",
        "outcomes": ["converted"],
        "features": list(features),
        **settings,
    }


def ratio(count: SupportsFloat, base: SupportsFloat) -> float | None:
    """None where a world is too small to hold any of the events that its truth is made of."""
    return float(count) / float(base) if base else None
