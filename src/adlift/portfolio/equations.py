"""Finds each cell's log effect: that at which what would have happened anyway no longer follows
the surprise of being served. A placement with a holdout must add up to its figure instead.
"""

from dataclasses import dataclass

import numpy as np

from adlift.arrays import Floats
from adlift.portfolio.cells import Cells
from adlift.portfolio.increments import Increments
from adlift.portfolio.matrices import Matrices, Matrix
from adlift.portfolio.sums import Sums

MOST_STEPS, LONGEST_STEP, SETTLED = 25, 0.5, 1e-6


@dataclass(frozen=True)
class Solution:
    cells: Cells
    anchors: dict[int, float]
    """What the holdouts say that their placements added."""
    effects: Floats
    inverse: Floats
    """Of the Jacobian."""
    window_shares: Floats
    """The part of a window's forecast that falls to each cell."""
    last_step: Floats

    @property
    def is_settled(self) -> bool:
        return bool(np.abs(self.last_step).max() < SETTLED)


class Anyway:
    """What would have happened without any impression, for one batch."""

    def __init__(self, batch: Matrices, effects: Floats) -> None:
        self._batch, whole = batch, batch.whole
        self.impressions = whole.earlier + whole.during + whole.later
        self.amount = whole.amount * np.exp(-self.impressions @ effects)
        self.surprise = batch.linked("surprise")

    def moments(self, window_shares: Floats) -> Matrix:
        """Each user's part of the equations."""
        observed = self._batch.whole.by_user(self._batch.users, self.amount, self.surprise)
        return observed - self._batch.forecast("surprise") * window_shares


def solve(sums: Sums, cells: Cells, anchors: dict[int, float]) -> Solution:
    effects = np.zeros(len(cells))
    for _ in range(MOST_STEPS):
        solution = _stepped(sums, cells, anchors, effects)
        if solution.is_settled:
            break
        effects = solution.effects
    return solution


def _stepped(sums: Sums, cells: Cells, anchors: dict[int, float], effects: Floats) -> Solution:
    """One step of Newton's method."""
    observed, served, impressions, expected, expected_served, added = np.zeros((6, len(cells)))
    slopes, added_slopes = np.zeros((2, len(cells), len(cells)))
    total = 0.0
    for rows in sums:
        batch = Matrices(rows, cells)
        anyway = Anyway(batch, effects)
        total += anyway.amount.sum()
        observed += anyway.amount @ anyway.surprise
        served += anyway.amount @ batch.linked("served")
        impressions += anyway.amount @ anyway.impressions
        expected += batch.forecast("surprise").sum(axis=0)
        expected_served += batch.forecast("served").sum(axis=0)
        slopes -= (anyway.surprise.T @ (anyway.impressions * anyway.amount[:, None])).toarray()
        if anchors:
            increments = Increments(batch.by_placement, effects, batch.users)
            added += increments.by_user.sum(axis=0)
            added_slopes += increments.gradient

    window_shares = np.divide(served, expected_served, np.zeros(len(cells)), where=served != 0)
    gaps = observed - window_shares * expected
    # Taken as a share of all that is left. Otherwise, where everyone sees many ads, an endless
    # effect would solve the equations by leaving nothing.
    usual_impressions = impressions / (total or 1)
    slopes += np.outer(observed, usual_impressions)
    for placement, anchor in anchors.items():
        own = cells.holding(placement) > 0
        gaps[own], slopes[own] = added[own] - anchor, added_slopes[own]

    inverse = np.linalg.inv(slopes - 1e-10 * (np.abs(slopes).max() or 1) * np.eye(len(cells)))
    step = -inverse @ gaps
    length = max(np.abs(step).max(), abs(step @ usual_impressions), LONGEST_STEP)
    effects = effects + step * LONGEST_STEP / length
    return Solution(cells, anchors, effects, inverse, window_shares, step)
