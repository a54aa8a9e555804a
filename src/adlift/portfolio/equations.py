"""Finds each cell's log effect: that at which what would have happened anyway no longer follows
the surprise of being served. A placement with a holdout must add up to its figure instead.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from adlift.arrays import Floats
from adlift.portfolio.cells import Cells
from adlift.portfolio.increments import Increments
from adlift.portfolio.matrices import Matrices

MOST_STEPS, LONGEST_STEP, SETTLED = 25, 0.5, 1e-6


class Equations:
    """The outcome model takes out what it expects to follow the surprises. Its forecast is of a
    whole window with the ads in it, so each cell scales it to what the served there really did."""

    def __init__(self, batches: Iterable[Matrices], cells: Cells, effects: Floats) -> None:
        self.effects, total = effects, 0.0
        surprise, served, impressions, of_surprise, of_served = np.zeros((5, len(cells)))
        surprise_slopes, served_slopes = np.zeros((2, len(cells), len(cells)))
        for batch in batches:
            anyway = self._anyway(batch)
            total += float(anyway.sum())
            impressions += anyway @ batch.impressions
            changes = batch.impressions * -anyway[:, None]
            surprise += anyway @ batch.surprise
            served += anyway @ batch.served
            surprise_slopes += (batch.surprise.T @ changes).toarray()
            served_slopes += (batch.served.T @ changes).toarray()
            of_surprise += batch.forecast_surprise.sum(axis=0)
            of_served += batch.forecast_served.sum(axis=0)

        divisor = np.where(of_served == 0, np.inf, of_served)
        self._tilt, self._scale = of_surprise / divisor, served / divisor
        self.usual_impressions: Floats = impressions / (total or 1)
        self.gaps: Floats = surprise - self._tilt * served
        # As a share of all that is left. Otherwise, where everyone sees many ads, an endless
        # effect would solve the equations by leaving nothing.
        self.slopes: Floats = surprise_slopes - self._tilt[:, None] * served_slopes
        self.slopes += np.outer(self.gaps, self.usual_impressions)

    def by_user(self, batch: Matrices) -> csr_array:
        """Each user's part of the gaps."""
        linked = batch.surprise - batch.served * self._tilt
        forecast = batch.forecast_surprise - batch.forecast_served * self._tilt
        return (
            batch.whole.by_user(batch.users, self._anyway(batch), linked) - forecast * self._scale
        )

    def _anyway(self, batch: Matrices) -> Floats:
        """Of each conversion, what would have happened without any impression."""
        return np.asarray(batch.whole.amount * np.exp(-(batch.impressions @ self.effects)))


@dataclass(frozen=True)
class Solution:
    cells: Cells
    batches: Iterable[Matrices]
    anchors: dict[int, float]
    """What the holdouts say that their placements added."""
    equations: Equations
    inverse: Floats
    """Of the Jacobian."""
    effects: Floats
    restless: int | None
    """If the equations did not settle, the placement whose effect still moved most."""


def solve(batches: Iterable[Matrices], cells: Cells, anchors: dict[int, float]) -> Solution:
    """By Newton's method."""
    effects: Floats = np.zeros(len(cells))
    for _ in range(MOST_STEPS):
        equations = Equations(batches, cells, effects)
        gaps, slopes = equations.gaps.copy(), equations.slopes.copy()
        if anchors:
            added, added_slopes = _added(batches, effects)
            for placement, anchor in anchors.items():
                own = cells.holding(placement) > 0
                gaps[own], slopes[own] = added[own] - anchor, added_slopes[own]
        inverse = np.linalg.inv(slopes - 1e-10 * (np.abs(slopes).max() or 1) * np.eye(len(cells)))
        step = -inverse @ gaps
        length = max(np.abs(step).max(), abs(step @ equations.usual_impressions))
        effects = effects + step * LONGEST_STEP / max(length, LONGEST_STEP)
        if length < SETTLED:
            break
    restless = None if length < SETTLED else cells.placements[cells.placement[abs(step).argmax()]]
    return Solution(cells, batches, anchors, equations, inverse, effects, restless)


def _added(batches: Iterable[Matrices], effects: Floats) -> tuple[Floats, Floats]:
    added, slopes = np.zeros(len(effects)), np.zeros((len(effects), len(effects)))
    for batch in batches:
        increments = Increments(batch.by_placement, effects, batch.users)
        added += increments.by_user.sum(axis=0)
        slopes += increments.gradient
    return added, slopes
