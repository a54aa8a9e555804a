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
FACTOR_BOUND = 1.5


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

    def products(self, features: Encoded, most: int = MOST_PAIRS) -> Floats:
        factors = _factors(features, self.numbers, self.labels, self.levels)
        factors -= self.centres[:, None]
        products: Floats = factors[self.factors[0, :most]]
        products *= factors[self.factors[1, :most]]
        return products


def _factors(features: Encoded, numbers: Integers, labels: Integers, levels: Integers) -> Floats:
    bounded = zero_filled(features.ranks[numbers]).clip(-FACTOR_BOUND, FACTOR_BOUND)
    return np.concatenate([bounded, features.codes[labels] == levels[:, None]])
