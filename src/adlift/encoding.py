"""Turns the `numbers` and `labels` of units into matrices that any learner can use."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import ndtri

from adlift.arrays import Floats, Integers

KNOTS = 32
ROWS_FOR_KNOTS = 50_000
# Numbers arrive in double precision, so only this many units' are unpacked at a time.
UNPACKED_UNITS = 8_192
BLOCK_CELLS, LEAST_BLOCK_UNITS = 100_000, 1_024
TAIL_ONE_IN = 500
# Keeps a wild value within single precision.
MOST_SPREADS = 1_000
LEAST_LEVEL_ROWS = 3
MOST_LEVELS = 1_500
# Units hold no empty label, so this can stand for a missing one.
MISSING_LABEL = ""


@dataclass(frozen=True)
class Encoded:
    """Features by row and units by column. Features that never vary are left out."""

    ranks: Floats
    """Each number as the normal score of its rank; NaN where it is missing."""
    values: Floats
    """Each number standardised by its usual range; 0 where it is missing."""
    codes: Integers
    """Each label as its level's number; 0 pools the rare and the unseen."""
    level_counts: tuple[int, ...]

    def __len__(self) -> int:
        return int(self.ranks.shape[1])

    def __getitem__(self, units: slice) -> Encoded:
        return Encoded(
            self.ranks[:, units], self.values[:, units], self.codes[:, units], self.level_counts
        )

    def blocks(self) -> Iterator[slice]:
        """The units, so few at a time that their columns stay in the processor's cache."""
        size = max(BLOCK_CELLS // (len(self.ranks) + 1), LEAST_BLOCK_UNITS)
        return (slice(start, start + size) for start in range(0, len(self), size))

    def take(self, units: Integers) -> Encoded:
        return Encoded(
            self.ranks.take(units, axis=1),
            self.values.take(units, axis=1),
            self.codes.take(units, axis=1),
            self.level_counts,
        )

    def tree_matrix(self) -> Floats:
        """A row for each unit: the labels' codes and then the ranks."""
        return np.concatenate([self.codes, self.ranks], dtype=np.float32).T


def usual_range(ordered: Floats) -> Floats:
    """The lowest and the highest of sorted numbers, but for their tails."""
    tail = len(ordered) // TAIL_ONE_IN
    return ordered[[tail, -1 - tail]]


def zero_filled(numbers: Floats) -> Floats:
    """With 0 for NaN. Clearing its bits takes no branch, and a third of the time of `np.where`."""
    bits = numbers.view(f"i{numbers.itemsize}") * ~np.isnan(numbers)
    filled: Floats = bits.view(numbers.dtype)
    return filled


@dataclass(frozen=True)
class _NumberScale:
    slot: int
    knots: Floats
    scores: Floats
    slopes: Floats
    mean: float
    spread: float

    @classmethod
    def fit(cls, slot: int, column: Floats) -> Self | None:
        present = np.sort(column[~np.isnan(column)])
        if len(present) == 0 or (present[0] == present[-1] and len(present) == len(column)):
            return None
        # Quantiles of the rows alone would miss the tail of a number that is mostly zero.
        distinct = present[np.append(True, present[1:] > present[:-1])]
        knots = np.union1d(_evenly_spaced(present), _evenly_spaced(distinct))
        below, through = present.searchsorted(knots), present.searchsorted(knots, "right")
        scores = ndtri((below + through) / (2 * len(present))).clip(-3, 3)
        slopes = np.append(np.diff(scores) / np.diff(knots), 0)
        usual = present.clip(*usual_range(present))
        return cls(slot, knots, scores, slopes, float(usual.mean()), float(usual.std()) or np.inf)

    def ranks(self, column: Floats) -> Floats:
        # With so few knots, counting them is four times faster than the search of `np.interp`.
        bounded = column.clip(self.knots[0], self.knots[-1])
        passed = (bounded >= self.knots[1:, None]).view(np.uint8)
        knot = passed.sum(axis=0, dtype=np.uint8).astype(np.intp)
        bounded -= self.knots.take(knot)
        bounded *= self.slopes.take(knot)
        bounded += self.scores.take(knot)
        return bounded

    def values(self, column: Floats) -> Floats:
        return zero_filled(((column - self.mean) / self.spread).clip(-MOST_SPREADS, MOST_SPREADS))


@dataclass(frozen=True)
class Encoder:
    scales: tuple[_NumberScale, ...]
    levels: dict[int, list[str]]
    """For each label's slot, the levels that are not pooled."""

    @classmethod
    def fit(cls, units: pa.Table) -> Self:
        # Unit ids are hashes, so the lowest are a random sample that no row order can change.
        lowest = pc.sort_indices(units["unit_id"])[:ROWS_FOR_KNOTS].to_numpy()
        is_chosen = np.zeros(len(units), bool)
        is_chosen[lowest] = True
        numbers = _numbers(units.select(["numbers"]).filter(is_chosen))
        scales = filter(None, (_NumberScale.fit(*numbered) for numbered in enumerate(numbers)))
        # Ordered by content, so that not even rounding depends on the features' names.
        return cls(
            tuple(sorted(scales, key=lambda scale: (scale.mean, scale.spread))),
            _common_levels(_labels(units)),
        )

    @property
    def is_empty(self) -> bool:
        return not self.scales and not self.levels

    def encode(self, units: pa.Table) -> Encoded:
        ranks, values = np.empty((2, len(self.scales), len(units)), np.float32)
        for start in range(0, len(units), UNPACKED_UNITS):
            block = slice(start, start + UNPACKED_UNITS)
            numbers = _numbers(units[block])
            for row, scale in enumerate(self.scales):
                ranks[row, block] = scale.ranks(numbers[scale.slot])
                values[row, block] = scale.values(numbers[scale.slot])
        labels = _labels(units)
        codes = np.empty((len(self.levels), len(units)), np.int32)
        for row, (slot, levels) in enumerate(self.levels.items()):
            positions = pc.index_in(labels[slot], pa.array(levels, labels[slot].type))
            codes[row] = positions.fill_null(-1).to_numpy() + 1
        return Encoded(ranks, values, codes, tuple(len(each) + 1 for each in self.levels.values()))


def _evenly_spaced(ordered: Floats) -> Floats:
    positions: Integers = np.linspace(0, len(ordered) - 1, KNOTS).round().astype(int)
    return ordered[positions]


def _numbers(units: pa.Table) -> Floats:
    cells = pc.list_flatten(units["numbers"]).to_numpy()
    return np.ascontiguousarray(cells.reshape(len(units), len(cells) // len(units)).T)


def _labels(units: pa.Table) -> list[pa.ChunkedArray]:
    lists = units["labels"]
    width = pc.list_value_length(lists)[0].as_py()
    return [pc.list_element(lists, slot).fill_null(MISSING_LABEL) for slot in range(width)]


def _common_levels(labels: list[pa.ChunkedArray]) -> dict[int, list[str]]:
    """The commonest levels of all labels together."""
    candidates = []
    for slot, label in enumerate(labels):
        counted = pc.value_counts(label)
        if len(counted) > 1:
            common = counted.filter(pc.greater_equal(counted.field("counts"), LEAST_LEVEL_ROWS))
            candidates += [(-each["counts"], each["values"], slot) for each in common.to_pylist()]
    levels: dict[int, list[str]] = {}
    for _, level, slot in sorted(candidates)[:MOST_LEVELS]:
        levels.setdefault(slot, []).append(level)
    return levels
