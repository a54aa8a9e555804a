"""A solution's increments, with their errors: the sandwich summed by user, and the delta method."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, hstack

from adlift.arrays import Floats
from adlift.portfolio.equations import Solution
from adlift.portfolio.increments import Increments
from adlift.portfolio.matrices import Matrices

BLOCK_CELLS = 4_000_000


@dataclass(frozen=True)
class Figure:
    value: float
    loading: Floats
    """Times a user's terms, that user's influence on it."""


class Figures:
    """`tested` are the comparisons that have an experiment, in order."""

    def __init__(self, solution: Solution, tested: list[int], users: int) -> None:
        self.solution, self.cells, self._tested = solution, solution.cells, tested
        count = len(self.cells)
        widths = {"moments": count, "added": count, "all_added": 1}
        widths |= {"followed": len(self.cells.placements), "all_followed": 1}
        widths |= {"experiments": len(tested)}
        ends = np.cumsum([0, *widths.values()])
        self._terms = dict(zip(widths, (slice(*each) for each in pairwise(ends)), strict=True))
        self._totals, self._products = np.zeros(ends[-1]), np.zeros((ends[-1], ends[-1]))
        self._weights, self._all_gradient = np.zeros((2, count))
        self._gradient = np.zeros((count, count))
        for batch in solution.batches:
            self._add(batch)
        self._products -= np.outer(self._totals, self._totals) / users

    def added(self, cells: Floats) -> Figure:
        """By some cells of one placement, with the others as they were."""
        return self._figure("added", cells, cells @ self._gradient)

    def added_by_all(self) -> Figure:
        return self._figure("all_added", np.ones(1), self._all_gradient)

    def followed(self, placement: int | None) -> Figure:
        """The outcome within a window of an impression, of one placement or of any."""
        if placement is None:
            return self._figure("all_followed", np.ones(1))
        return self._figure("followed", np.equal(self.cells.placements, placement) * 1.0)

    def experiment(self, tested: int) -> Figure:
        return self._figure("experiments", np.equal(self._tested, tested) * 1.0)

    def log_amplifier(self, cells: Floats) -> Figure:
        """Of one impression, averaged over some cells."""
        weights = cells * self._weights if cells @ self._weights else cells
        shares = weights / weights.sum()
        loading = self._figure("added", 0 * cells, shares).loading
        return Figure(float(shares @ self.solution.effects), loading)

    def covariance(self, first: Figure, second: Figure) -> float:
        return float(first.loading @ self._products @ second.loading)

    def variance(self, figure: Figure) -> float:
        return abs(self.covariance(figure, figure))

    def _figure(self, term: str, weights: Floats, gradient: Floats | None = None) -> Figure:
        loading = np.zeros(len(self._totals))
        loading[self._terms[term]] = weights
        value = float(loading @ self._totals)
        if gradient is not None:
            loading[self._terms["moments"]] = -gradient @ self.solution.inverse
        return Figure(value, loading)

    def _add(self, batch: Matrices) -> None:
        cells, effects, users = self.cells, self.solution.effects, batch.users
        own = Increments(batch.by_placement, effects, users)
        together = Increments(batch.whole, effects, users)
        self._weights += own.weights
        self._gradient += own.gradient
        self._all_gradient += together.gradient.sum(axis=0)

        experiments = batch.experiments(self._tested)
        # An anchored cell's equation is that it adds what its experiment found.
        anchoring = np.zeros((len(self._tested), len(cells)))
        for placement in self.solution.anchors:
            anchoring[self._tested.index(placement)] = cells.holding(placement)
        is_anchored = anchoring.sum(axis=0)
        moments = self.solution.equations.by_user(batch) * (1 - is_anchored)
        moments += own.by_user * is_anchored - experiments @ csr_array(anchoring)

        all_cells = csr_array(np.ones((len(cells), 1)))
        placements = csr_array(np.eye(len(cells.placements))[cells.placement])
        followed = [
            batch.whole.by_user(users, batch.whole.amount, (batch.whole.during @ group).sign())
            for group in (placements, all_cells)
        ]
        parts = [moments, own.by_user, together.by_user @ all_cells, *followed, experiments]
        terms = hstack(parts, format="csr")
        self._totals += terms.sum(axis=0)
        size = BLOCK_CELLS // terms.shape[1]
        for start in range(0, users, size):
            block = terms[start : start + size].toarray()
            self._products += block.T @ block
