"""One measure of one portfolio: which placements enter its equations, and what they give."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from adlift.portfolio import rows
from adlift.portfolio.cells import Cells, count_events
from adlift.portfolio.equations import Solution, solve
from adlift.portfolio.figures import Figures
from adlift.portfolio.levels import uneven_placements
from adlift.portfolio.matrices import Batches
from adlift.portfolio.sums import Sums
from adlift.warehouse import Row

# A thin cell's conversions may be those of a few users, and then its equation may have no root.
# So its placement is tried again, with cells that hold this many times the conversions.
COARSER = 4


@dataclass(frozen=True)
class PortfolioMeasure:
    study_id: int
    users: int
    sums: Sums
    observable: list[int]
    """The placements whose checks do not fail."""
    tested: list[int]
    """The comparisons that have a holdout, in order."""
    anchors: dict[int, float]
    """What each placement added whose own holdout is sound."""
    most_unsteadiness: float

    def rows(self) -> Iterator[Row]:
        """First from the logs alone. Then with the holdouts' figures in place of their
        placements', so that no other figure inherits what those get wrong."""
        observed, unsteady = self._steady(self.observable, {})
        final = observed
        if held := set(self.tested) - {self.study_id}:
            others = [each for each in _placements(observed) if each not in held]
            final, more = self._steady([*others, *self.anchors], self.anchors)
            unsteady |= {key: error for key, error in more.items() if key not in held}

        yield from (rows.stability(*each) for each in unsteady.items())
        for placement in _placements(observed):
            figures = observed if placement in held else final
            if figures and placement in _placements(figures):
                yield from rows.of_placement(figures, placement, placement in held)
        if final:
            yield from rows.of_whole(
                final,
                self.study_id,
                self.study_id in self.tested,
                self._events.index.to_frame(index=False),
            )

    @cached_property
    def _events(self) -> pd.Series:
        return count_events(self.sums)

    def _solved(
        self, placements: list[int], anchors: dict[int, float], coarse: list[int]
    ) -> Solution:
        events = self._events / np.where(self._events.index.isin(coarse, level=0), COARSER, 1)

        def with_levels_for(split: list[int]) -> Solution:
            cells = Cells.merged(events, placements, anchors, split)
            return solve(Batches(self.sums, cells), cells, anchors)

        plain = with_levels_for([])
        uneven = uneven_placements(self.sums, events, plain) if plain.restless is None else []
        return with_levels_for(uneven) if uneven else plain

    def _steady(
        self, placements: list[int], anchors: dict[int, float]
    ) -> tuple[Figures | None, dict[int, float]]:
        """One that the logs cannot pin down would spoil the rest, so it is left out, with its
        unsteadiness. Its effect is then part of what happens anyway."""
        with_events = {*self._events[self._events > 0].index.get_level_values(0), *anchors}
        left_out = {each: rows.UNSETTLED for each in placements if each not in with_events}
        coarse: list[int] = []
        while kept := [each for each in placements if each not in left_out]:
            anchors = {each: added for each, added in anchors.items() if each in kept}
            solution = self._solved(kept, anchors, coarse)
            cells, restless = solution.cells, solution.restless
            if restless is not None:
                if restless in coarse:
                    left_out[restless] = rows.UNSETTLED
                coarse.append(restless)
                continue
            figures = Figures(solution, self.tested, self.users)
            errors = {
                each: rows.unsteadiness(
                    figures, figures.added(cells.holding(each)), figures.followed(each)
                )
                for each in kept
            }
            worst = max(errors, key=errors.__getitem__)
            if errors[worst] <= self.most_unsteadiness:
                return figures, left_out
            left_out[worst] = errors[worst]
        return None, left_out


def _placements(figures: Figures | None) -> list[int]:
    return figures.cells.placements if figures else []
