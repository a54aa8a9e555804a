"""Products of two features that explain what single features leave over.

A tree picks one split at a time, so it is slow to find two features that matter only together.
One matrix product tests every pair at once.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from adlift.arrays import Floats, Integers
from adlift.encoding import Encoded

MOST_PAIRS = 30
MOST_UNITS, MOST_CELLS = 60_000, 6_000_000
LEAST_LEVEL_SHARE = 0.04
# Bounded factors keep a product from being ruled by a few extreme users.
FACTOR_BOUND = 1.5


@dataclass(frozen=True)
class Pairs:
    """A factor is a number's rank or a common level's flag, centred. Numbers come first."""

    labels: Integers
    levels: Integers
    centres: Floats
    factors: Integers
    """The two factors of each pair, as two rows."""

    @classmethod
    def none(cls) -> Self:
        empty = np.zeros(0, int)
        return cls(empty, empty, np.zeros(0, np.float32), np.zeros((2, 0), int))

    @classmethod
    def screen(cls, features: Encoded, residual: Floats) -> Self:
        """The pairs whose product follows the residual more than the best would by chance."""
        units = min(len(features), MOST_UNITS, MOST_CELLS // (len(features.ranks) + 1))
        features = features.take(np.arange(units))
        residual = residual[:units].astype(np.float32)
        common = [
            (label, level)
            for label, codes in enumerate(features.codes)
            for level in np.flatnonzero(np.bincount(codes) >= LEAST_LEVEL_SHARE * len(codes))
        ]
        labels, levels = np.array(common, int).reshape(-1, 2).T
        candidates = replace(cls.none(), labels=labels, levels=levels)
        factors = candidates._factors(features.ranks, features.codes)
        centres = factors.mean(axis=1)
        factors -= centres[:, None]

        weighted = factors * residual
        scores = np.abs(weighted @ factors.T) / np.sqrt(weighted**2 @ (factors**2).T + 1e-12)
        pairs = np.array(np.triu_indices(len(factors), 1))
        scores = scores[pairs[0], pairs[1]]
        best = np.argsort(-scores, kind="stable")[:MOST_PAIRS]
        chosen = best[scores[best] > np.sqrt(2 * np.log(len(scores) + 1))]
        return replace(candidates, centres=centres, factors=pairs[:, chosen])

    def __len__(self) -> int:
        return int(self.factors.shape[1])

    def products(self, ranks: Floats, codes: Integers) -> Floats:
        if not len(self):
            return np.zeros((0, ranks.shape[1]), np.float32)
        # Only the numbers in use, which may be few of very many.
        used = np.unique(self.factors[self.factors < len(ranks)])
        rows = np.where(
            self.factors < len(ranks),
            used.searchsorted(self.factors),
            self.factors - len(ranks) + len(used),
        )
        left, right = self._factors(ranks[used], codes)[rows] - self.centres[self.factors, None]
        products: Floats = left * right
        return products

    def _factors(self, ranks: Floats, codes: Integers) -> Floats:
        numbers = np.where(np.isnan(ranks), np.float32(0), ranks.clip(-FACTOR_BOUND, FACTOR_BOUND))
        return np.concatenate([numbers, codes[self.labels] == self.levels[:, None]])
