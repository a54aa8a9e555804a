"""The cells that get an effect: a placement's bins of level, frequency and age, merged if thin."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from adlift.arrays import Floats, Integers
from adlift.portfolio.sums import Sums

# Conversions after a cell's impressions. Its effect is then known to about a seventh.
LEAST_EVENTS = 50
KEY = ["comparison_id", "level", "frequency", "age"]
# The bits that each part of KEY has in a packed key.
_BITS = 12


def count_events(sums: Sums) -> pd.Series:
    """By the finest bins, the conversions that followed a served chance."""
    counts = [
        batch.links.eval("served > 0 and amount != 0").groupby([batch.links[k] for k in KEY]).sum()
        for batch in sums
    ]
    none = pd.DataFrame(columns=KEY).groupby(KEY).size()
    return pd.concat(counts or [none]).groupby(KEY).sum()


@dataclass(frozen=True)
class Cells:
    table: pd.DataFrame
    """A row for each cell, in order: KEY, with the least of each bin."""

    @classmethod
    def merged(
        cls,
        events: pd.Series,
        placements: list[int],
        whole: Collection[int],
        split: Collection[int],
    ) -> "Cells":
        """Those in `whole` get one cell, since an experiment gives only one figure. Only those in
        `split` have levels."""
        rows: list[tuple[int, ...]] = []
        for placement in sorted(placements):
            edges = {axis: [0] for axis in KEY[1:]}
            if placement not in whole:
                counts = events[placement].rename("events").reset_index()
                others: list[str] = []
                # Ages are cut first, so that levels never hide an effect that has not faded.
                for axis in ["age", *["level"] * (placement in split), "frequency"]:
                    edges[axis] = _edges(counts, axis, others)
                    counts[axis] = np.searchsorted(edges[axis], counts[axis], "right")
                    others.append(axis)
            rows += product([placement], *edges.values())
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
        """Of each cell, the one with the age 0 that is otherwise alike."""
        return self.of(self.table.assign(age=0))

    def of(self, rows: pd.DataFrame) -> Integers:
        """The cell of each row, whose placement must be among these."""
        keys = sum(_shifted(self.table, axis) for axis in KEY)
        found = _shifted(rows, KEY[0])
        # Axis by axis, the last bin that begins no later than the row's.
        for later, axis in zip((2, 1, 0), KEY[1:], strict=True):
            rest = (1 << _BITS * later) - 1
            cell = np.searchsorted(keys, found | _shifted(rows, axis) | rest, "right") - 1
            found = np.take(keys, cell) & ~rest
        return cell

    def holding(self, placement: int, **bins: int) -> Floats:
        """1 for the placement's cells that begin in these bins, else 0."""
        wanted = pd.Series({"comparison_id": placement, **bins})
        return np.asarray((self.table[wanted.index] == wanted).all(axis=1), float)

    def bins(self, placement: int, axis: str) -> list[tuple[int, int | None]]:
        """Where each begins, and where the next does."""
        own = self.table[self.table["comparison_id"] == placement]
        edges = [int(edge) for edge in own[axis].unique()]
        return list(zip(edges, [*edges[1:], None], strict=True))


def _shifted(rows: pd.DataFrame, axis: str) -> Integers:
    return np.asarray(rows[axis].to_numpy(np.int64) << _BITS * KEY[::-1].index(axis))


def _edges(counts: pd.DataFrame, axis: str, others: list[str]) -> list[int]:
    """Where an axis's merged bins begin, so that each has enough in every bin of the others."""
    columns = counts.groupby(others).ngroup() if others else 0
    events = counts.assign(column=columns).pivot_table("events", axis, "column", "sum", 0)
    edges, gathered, left = [0], np.zeros(events.shape[1]), events.to_numpy().sum(axis=0)
    for edge, row in zip(events.index, events.to_numpy(), strict=True):
        if min(gathered.min(), left.min()) >= LEAST_EVENTS:
            edges.append(int(edge))
            gathered[:] = 0
        gathered, left = gathered + row, left - row
    return edges
