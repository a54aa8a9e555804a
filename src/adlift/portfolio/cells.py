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
    ) -> Cells:
        """Those in `whole` get one cell, since an experiment gives only one figure. Only those in
        `split` have levels."""
        rows: list[tuple[int, ...]] = []
        for placement in sorted(placements):
            if placement in whole:
                rows.append((placement, 0, 0, 0))
                continue
            # Ages are cut first, and frequencies within each level, so that a thin level hides
            # neither an effect that has not faded nor the saturation of the other levels.
            counts = events[placement].rename("events").reset_index()
            ages = _edges(counts, "age")
            counts["age"] = np.searchsorted(ages, counts["age"], "right")
            levels = _edges(counts, "level") if placement in split else [0]
            in_level = np.searchsorted(levels, counts["level"], "right") - 1
            for number, level in enumerate(levels):
                frequencies = _edges(counts[in_level == number], "frequency")
                rows += product([placement], [level], frequencies, ages)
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
        keys = np.sum([_shifted(self.table, axis) for axis in KEY], axis=0)
        found = _shifted(rows, KEY[0])
        # Axis by axis, the last bin that begins no later than the row's.
        for later, axis in zip((2, 1, 0), KEY[1:], strict=True):
            rest = (1 << _BITS * later) - 1
            cell = np.searchsorted(keys, found | _shifted(rows, axis) | rest, "right") - 1
            found = np.take(keys, cell) & ~rest
        return cell

    def holding(self, placement: int) -> Floats:
        """1 for the placement's cells, else 0."""
        return np.asarray(self.table["comparison_id"] == placement, float)

    def bins(self, placement: int, axis: str) -> dict[tuple[int, int | None], Floats]:
        """The cells of each bin that all levels share, by where it begins and the next does."""
        own = self.table[self.table["comparison_id"] == placement]
        shared = set.intersection(*(set(edges) for _, edges in own.groupby("level")[axis]))
        edges = sorted(map(int, shared))
        number = np.searchsorted(edges, self.table[axis], "right") - 1
        return {
            ends: self.holding(placement) * (number == each)
            for each, ends in enumerate(zip(edges, [*edges[1:], None], strict=True))
        }


def _shifted(rows: pd.DataFrame, axis: str) -> Integers:
    return np.asarray(rows[axis].to_numpy(np.int64) << _BITS * KEY[::-1].index(axis))


def _edges(counts: pd.DataFrame, axis: str) -> list[int]:
    """Where an axis's merged bins begin, so that each has enough at every age."""
    columns = 0 if axis == "age" else counts["age"]
    events = counts.assign(column=columns).pivot_table("events", axis, "column", "sum", 0)
    edges, gathered, left = [0], np.zeros(events.shape[1]), events.to_numpy().sum(axis=0)
    for edge, row in zip(events.index, events.to_numpy(), strict=True):
        if min(gathered.min(), left.min()) >= LEAST_EVENTS:
            edges.append(int(edge))
            gathered[:] = 0
        gathered, left = gathered + row, left - row
    return edges
