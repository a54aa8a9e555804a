"""Products of two features that explain what single features leave over.

A tree picks one split at a time, so it is slow to find two features that matter only together.
One matrix product tests every pair at once.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from adlift.arrays import Floats, Integers
from adlift.encoding import Encoded, zero_filled

MOST_PAIRS = 30
MOST_UNITS, MOST_CELLS = 60_000, 6_000_000
LEAST_LEVEL_SHARE = 0.04
# Bounded factors keep a product from being ruled by a few extreme users.
FACTOR_BOUND = 1.25
# A product has one shape. The strongest pairs may take any: a surface of so many ramps each way.
SURFACES, RAMPS = 4, 4
_EDGES = np.linspace(-FACTOR_BOUND, FACTOR_BOUND, RAMPS + 1, dtype=np.float32)[:, None]


@dataclass(frozen=True)
class Pairs:
    """A factor is a number's rank or a common level's flag, centred. Numbers come first."""

    numbers: Integers
    labels: Integers
    levels: Integers
    centres: Floats
    factors: Integers
    """The two factors of each pair, as two rows. The strongest pair comes first."""

    @classmethod
    def none(cls) -> Self:
        empty = np.zeros(0, int)
        return cls(empty, empty, empty, np.zeros(0, np.float32), np.zeros((2, 0), int))

    @staticmethod
    def screened_units(features: Encoded) -> int:
        return min(MOST_UNITS, MOST_CELLS // (len(features.ranks) + 1))

    @classmethod
    def screen(cls, features: Encoded, residual: Floats) -> Self:
        """The pairs whose product follows the residual more than the best would by chance."""
        numbers = np.arange(len(features.ranks))
        common = [
            (label, level)
            for label, codes in enumerate(features.codes)
            for level in np.flatnonzero(np.bincount(codes) >= LEAST_LEVEL_SHARE * len(codes))
        ]
        labels, levels = np.array(common, int).reshape(-1, 2).T
        factors = _factors(features, numbers, labels, levels)
        centres = factors.mean(axis=1)
        factors -= centres[:, None]

        weighted = factors * residual.astype(np.float32)
        scores = np.abs(weighted @ factors.T) / np.sqrt(weighted**2 @ (factors**2).T + 1e-12)
        pairs = np.array(np.triu_indices(len(factors), 1))
        scores = scores[pairs[0], pairs[1]]
        best = np.argsort(-scores, kind="stable")[:MOST_PAIRS]
        chosen = pairs[:, best[scores[best] > np.sqrt(2 * np.log(len(scores) + 1))]]

        used = np.unique(chosen)
        flags = used[used >= len(numbers)] - len(numbers)
        kept = used[used < len(numbers)], labels[flags], levels[flags], centres[used]
        return cls(*kept, used.searchsorted(chosen))

    def __len__(self) -> int:
        return int(self.factors.shape[1])

    @property
    def surfaces(self) -> Integers:
        """The pair of each column that follows the products."""
        return np.repeat(np.arange(min(len(self), SURFACES)), RAMPS**2)

    @property
    def width(self) -> int:
        return len(self) + len(self.surfaces)

    def fill(self, columns: Floats, features: Encoded) -> None:
        factors = _factors(features, self.numbers, self.labels, self.levels)
        centred = factors - self.centres[:, None]
        np.multiply(centred[self.factors[0]], centred[self.factors[1]], out=columns[: len(self)])
        first, second = ramps(factors[self.factors[:, :SURFACES], None], _EDGES[:-1], _EDGES[1:])
        surfaces = columns[len(self) :].reshape(len(first), RAMPS, RAMPS, len(features))
        np.multiply(first[:, :, None], second[:, None], out=surfaces)


def ramps(numbers: Floats, low: Floats, high: Floats) -> Floats:
    """How far from 0 each number has come within a stretch. Much quicker than `np.clip`."""
    within: Floats = np.maximum(numbers, low)
    np.minimum(within, high, out=within)
    within -= np.minimum(np.maximum(low, 0), high)
    return within


def _factors(features: Encoded, numbers: Integers, labels: Integers, levels: Integers) -> Floats:
    bounded = zero_filled(features.ranks[numbers]).clip(-FACTOR_BOUND, FACTOR_BOUND)
    return np.concatenate([bounded, features.codes[labels] == levels[:, None]])
