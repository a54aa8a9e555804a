"""What a score model expects of each unit, and the five click groups that follow from it."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyarrow as pa

from adlift.arrays import Floats

GROUPS = ["share_a", "share_b", "share_c", "share_d", "share_e"]


@dataclass(frozen=True)
class Forecast:
    effect: Floats
    exposed_rate: Floats
    responses: Floats | None = None
    """With clicks, the four chances of an exposed unit, as rows that add up to 1: neither click nor
    conversion, a conversion alone, a click alone, and both."""

    def columns(self) -> dict[str, Floats | pa.Array]:
        if self.responses is None:
            no_groups = dict.fromkeys(GROUPS, pa.nulls(len(self.effect), pa.float64()))
            return {
                "effect": self.effect,
                "tcvr": self.effect,
                "cvr": self.exposed_rate,
            } | no_groups
        uninterested, always_convert, only_click, cvr = self.responses
        # Only someone who clicks and converts can be persuaded or a free rider.
        persuaded = np.clip(self.effect, 0, cvr)
        shares = [uninterested, always_convert, only_click, persuaded, cvr - persuaded]
        groups = dict(zip(GROUPS, shares, strict=True))
        return {"effect": self.effect, "tcvr": persuaded, "cvr": cvr} | groups


class ScoreModel(Protocol):
    """A dataclass that `adlift.artifacts` can store, since fitted models are table rows."""

    def predict(self, units: pa.Table) -> Forecast:
        """For rows of adlift_int_score_inputs, each by what the other folds taught."""
