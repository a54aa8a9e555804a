"""The cells that each get an effect: a placement's bins of frequency and age, merged where thin."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from adlift.arrays import Floats, Integers
from adlift.portfolio.sums import Sums

# Conversions after a cell's impressions. Its effect is then known to about a seventh.
LEAST_EVENTS = 50
KEY = ["comparison_id", "frequency", "age"]


def count_events(sums: Sums) -> pd.Series:
    """By the finest bins, the conversions that followed a served chance."""
    counts = [
        batch.links[(batch.links["served"] > 0) & (batch.links["amount"] != 0)].groupby(KEY).size()
        for batch in sums
    ]
    none = pd.DataFrame(columns=KEY).groupby(KEY).size()
    return pd.concat(counts or [none]).groupby(KEY).sum()


@dataclass(frozen=True)
class Cells:
    table: pd.DataFrame
    """A row for each cell, in order: KEY, with the least frequency and age that it holds."""

    @classmethod
    def merged(cls, events: pd.Series, placements: list[int], whole: Collection[int]) -> "Cells":
        """Those in `whole` get one cell, since an experiment gives only one figure."""
        rows = []
        for placement in sorted(placements):
            frequencies, ages = [0], [0]
            if placement not in whole:
                own = events[placement].unstack(fill_value=0)
                ages = _edges(own.sum().to_frame())
                by_age = own.T.groupby(np.searchsorted(ages, own.columns, "right")).sum().T
                frequencies = _edges(by_age)
            rows += [(placement, frequency, age) for frequency in frequencies for age in ages]
        return cls(pd.DataFrame(rows, columns=KEY))

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def placements(self) -> list[int]:
        return [int(each) for each in self.table["comparison_id"].unique()]

    @cached_property
    def placement(self) -> Integers:
        """Of each cell, its place among `placements`."""
        return np.asarray(pd.factorize(self.table["comparison_id"])[0])

    @cached_property
    def first_age(self) -> Integers:
        """Of each cell, the one with its placement and frequency and the age 0."""
        return self.of(self.table.assign(age=0))

    def of(self, rows: pd.DataFrame) -> Integers:
        """The cell of each row, whose placement must be among these."""
        # The last cell up to the row's frequency, and then of that frequency up to its age.
        keys = _key(self.table)
        oldest = keys.searchsorted(_key(rows) | _AGES, "right") - 1
        return keys.searchsorted(keys[oldest] & ~_AGES | rows["age"].to_numpy(), "right") - 1

    def holding(self, placement: int, **bins: int) -> Floats:
        """1 for the placement's cells that begin at this frequency or age, else 0."""
        wanted = pd.Series({"comparison_id": placement, **bins})
        return np.asarray((self.table[wanted.index] == wanted).all(axis=1), float)

    def bins(self, placement: int, axis: str) -> list[tuple[int, int | None]]:
        """Where each begins, and where the next does."""
        own = self.table[self.table["comparison_id"] == placement]
        edges = [int(edge) for edge in own[axis].unique()]
        return list(zip(edges, [*edges[1:], None], strict=True))


_AGES = 2**16 - 1


def _key(rows: pd.DataFrame) -> Integers:
    placement, frequency, age = (rows[name].to_numpy(np.int64) for name in KEY)
    return np.asarray(placement << 32 | frequency << 16 | age)


def _edges(events: pd.DataFrame) -> list[int]:
    """Where merged rows begin, so that each has enough events in every column."""
    edges, gathered, left = [0], np.zeros(events.shape[1]), events.to_numpy().sum(axis=0)
    for edge, row in zip(events.index, events.to_numpy(), strict=True):
        if min(gathered.min(), left.min()) >= LEAST_EVENTS:
            edges.append(int(edge))
            gathered[:] = 0
        gathered, left = gathered + row, left - row
    return edges
