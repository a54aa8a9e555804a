"""A batch of users as sparse matrices, with a column for each cell."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from adlift.arrays import Floats, Integers
from adlift.portfolio.cells import Cells
from adlift.portfolio.sums import Batch

Matrix = sparse.csr_array


@dataclass(frozen=True)
class Conversions:
    """A row for each conversion, or for each conversion and placement."""

    amount: Floats
    user: Integers
    earlier: Matrix
    during: Matrix
    later: Matrix
    """Impressions in the window before it: from before the period, in it, and after it."""

    def by_user(self, users: int, scale: Floats, values: Matrix) -> Matrix:
        return Matrix((scale, (self.user, np.arange(len(scale)))), (users, len(scale))) @ values


class Matrices:
    def __init__(self, batch: Batch, cells: Cells) -> None:
        self.users, self._batch, self._cells = batch.users, batch, cells
        self._links = _among(batch.links, cells)
        self._cell = cells.of(self._links)
        self._row = pd.factorize(self._links["conversion"])[0]
        self.whole = self._conversions(self._row)

    @cached_property
    def by_placement(self) -> Conversions:
        pairs = self._row * len(self._cells) + self._cells.placement[self._cell]
        return self._conversions(pd.factorize(pairs)[0])

    def linked(self, column: str) -> Matrix:
        """Conversions by cells."""
        return self._spread(self._links[column], self._row)

    def forecast(self, column: str) -> Matrix:
        """Users by cells. A forecast is of the whole window, so all ages have the same."""
        rows = _among(self._batch.forecasts, self._cells)
        at = rows["user"].to_numpy(), self._cells.of(rows)
        by_frequency = Matrix((rows[column].to_numpy(), at), (self.users, len(self._cells)))
        return by_frequency[:, self._cells.first_age]

    def experiments(self, tested: list[int]) -> Matrix:
        """Users by the comparisons `tested`, which are in order."""
        rows = self._batch.experiments
        rows = rows[rows["comparison_id"].isin(tested)]
        at = rows["user"].to_numpy(), np.searchsorted(tested, rows["comparison_id"])
        return Matrix((rows["amount"].to_numpy(), at), (self.users, len(tested)))

    def _conversions(self, row: Integers) -> Conversions:
        one_link = np.empty(row.max(initial=-1) + 1, int)
        one_link[row] = np.arange(len(row))
        return Conversions(
            *(self._links[name].to_numpy()[one_link] for name in ("amount", "user")),
            *(self._spread(self._links[name], row) for name in ("earlier", "during", "later")),
        )

    def _spread(self, column: pd.Series, row: Integers) -> Matrix:
        values = column.to_numpy(float)
        filled = np.flatnonzero(values)
        shape = row.max(initial=-1) + 1, len(self._cells)
        return Matrix((values[filled], (row[filled], self._cell[filled])), shape)


def _among(rows: pd.DataFrame, cells: Cells) -> pd.DataFrame:
    return rows[rows["comparison_id"].isin(cells.placements)]
