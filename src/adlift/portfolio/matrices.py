"""A batch of users as sparse matrices, with a column for each cell."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from adlift.arrays import Floats, Integers
from adlift.portfolio.cells import Cells
from adlift.portfolio.sums import Batch, Sums

KEPT_BATCHES = 12


@dataclass(frozen=True)
class Conversions:
    """A row for each conversion, or for each conversion and placement."""

    amount: Floats
    user: Integers
    earlier: csr_array
    during: csr_array
    later: csr_array
    """Impressions in the window before it: from before the period, in it, and after it."""

    def by_user(self, users: int, scale: Floats, values: csr_array) -> csr_array:
        return csr_array((scale, (self.user, np.arange(len(scale)))), (users, len(scale))) @ values


class Matrices:
    def __init__(self, batch: Batch, cells: Cells) -> None:
        self.users, self._batch, self._cells = batch.users, batch, cells
        self._links = _among(batch.links, cells)
        self._cell = cells.of(self._links)
        self._row = pd.factorize(self._links["conversion"])[0]
        self.whole = self._conversions(self._row)
        self.impressions = self.whole.earlier + self.whole.during + self.whole.later
        self.surprise = self._spread(self._links["surprise"], self._row)
        self.served = self._spread(self._links["served"], self._row)
        self.forecast_surprise, self.forecast_served = self._forecasts()

    @cached_property
    def by_placement(self) -> Conversions:
        pairs = self._row * len(self._cells) + self._cells.placement[self._cell]
        return self._conversions(pd.factorize(pairs)[0])

    def _forecasts(self) -> list[csr_array]:
        """Users by cells. A forecast is of the whole window, so all ages have the same."""
        rows = _among(self._batch.forecasts, self._cells)
        at, shape = (rows["user"].to_numpy(), self._cells.of(rows)), (self.users, len(self._cells))
        return [
            csr_array((rows[column].to_numpy(), at), shape)[:, self._cells.first_age]
            for column in ("surprise", "served")
        ]

    def experiments(self, tested: list[int]) -> csr_array:
        """Users by the comparisons `tested`, which are in order."""
        rows = self._batch.experiments
        rows = rows[rows["comparison_id"].isin(tested)]
        at = rows["user"].to_numpy(), np.searchsorted(tested, rows["comparison_id"])
        return csr_array((rows["amount"].to_numpy(), at), (self.users, len(tested)))

    def _conversions(self, row: Integers) -> Conversions:
        one_link = np.empty(row.max(initial=-1) + 1, int)
        one_link[row] = np.arange(len(row))
        return Conversions(
            *(self._links[name].to_numpy()[one_link] for name in ("amount", "user")),
            *(self._spread(self._links[name], row) for name in ("earlier", "during", "later")),
        )

    def _spread(self, column: pd.Series, row: Integers) -> csr_array:
        values = column.to_numpy(float)
        filled = np.flatnonzero(values)
        shape = row.max(initial=-1) + 1, len(self._cells)
        return csr_array((values[filled], (row[filled], self._cell[filled])), shape)


class Batches:
    """All users' matrices, as often as they are asked for. Only the first few stay in memory."""

    def __init__(self, sums: Sums, cells: Cells) -> None:
        self._sums, self._cells = sums, cells
        self._kept = [Matrices(sums[each], cells) for each in range(min(len(sums), KEPT_BATCHES))]

    def __iter__(self) -> Iterator[Matrices]:
        yield from self._kept
        for each in range(len(self._kept), len(self._sums)):
            yield Matrices(self._sums[each], self._cells)


def _among(rows: pd.DataFrame, cells: Cells) -> pd.DataFrame:
    return rows[rows["comparison_id"].isin(cells.placements)]
