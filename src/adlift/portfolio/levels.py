"""Finds the placements that do not multiply every user's outcome alike.

An ad that adds the same for everyone multiplies the outcome of busy users less, and they see it
most. That would be taken for saturation, and the first impressions would get too much credit.
"""

import numpy as np
import pandas as pd

from adlift.portfolio.cells import Cells
from adlift.portfolio.equations import Equations, Solution
from adlift.portfolio.matrices import Batches
from adlift.portfolio.sums import Sums

# Levels cost precision, so they need this many standard errors of evidence.
LEAST_TREND = 2.5


def uneven_placements(sums: Sums, events: pd.Series, solution: Solution) -> list[int]:
    """A score test: whether what the solution leaves over has a trend in the level."""
    merged = solution.cells
    cells = Cells.merged(events, merged.placements, solution.anchors, merged.placements)
    effects = solution.effects[merged.of(cells.table)]
    batches = Batches(sums, cells)
    equations = Equations(batches, cells, effects)

    # A trend within each placement and age, so that the effect's mean plays no part.
    finest = events.rename("events").reset_index()
    finest = finest[finest["comparison_id"].isin(cells.placements)]
    table = cells.table.assign(events=np.bincount(cells.of(finest), finest["events"], len(cells)))
    alike = table.assign(moment=table["level"] * table["events"]).groupby(["comparison_id", "age"])
    usual = alike["moment"].transform("sum") / alike["events"].transform("sum").clip(lower=1)
    slopes = (
        np.eye(len(cells.placements))[cells.placement]
        * (table["level"] - usual).to_numpy()[:, None]
    )

    trend, variance = np.zeros((2, len(cells.placements)))
    for batch in batches:
        by_user = equations.by_user(batch) @ slopes
        trend += by_user.sum(axis=0)
        variance += (by_user**2).sum(axis=0)
    is_uneven = trend**2 > LEAST_TREND**2 * variance
    return [each for each, uneven in zip(cells.placements, is_uneven, strict=True) if uneven]
