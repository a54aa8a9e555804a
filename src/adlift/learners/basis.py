"""The columns of the linear base: ranks, curves of the ranks, missing flags, pairs and labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from adlift.arrays import Floats, Integers
from adlift.encoding import Encoded, usual_range, zero_filled
from adlift.families import NUMERIC, Family
from adlift.learners.interface import Sample
from adlift.learners.pairs import Pairs, ramps

HINGES = (-0.8, 0.0, 0.8)
MOST_CURVED = 20
TAIL_STRETCHES, TAIL_GROWTH = 3, 3
INTERCEPT, SLOPE, CURVE, MISSING, PAIR, SURFACE, LABEL = range(7)


@dataclass(frozen=True)
class Basis:
    numbers: int
    stretch_numbers: Integers
    stretches: Floats
    """The ends of each stretch of a number's values that has its own slope, as two columns."""
    hinge_numbers: Integers
    hinge_knots: Floats
    incomplete: Integers
    level_counts: tuple[int, ...]
    pairs: Pairs

    @classmethod
    def choose(cls, sample: Sample) -> Self:
        """Curves go to the numbers most related to the target, and hinges inside their range."""
        features, target = sample.features, sample.target
        ranks = zero_filled(features.ranks)
        low, high = ranks.min(axis=1, keepdims=True), ranks.max(axis=1, keepdims=True)
        can_bend = ((ranks > low) & (ranks < high)).any(axis=1)
        centred = (target - target.mean()).astype(np.float32)
        relevance = can_bend * np.abs(ranks @ centred) / (ranks.std(axis=1) + 1e-6)
        most_relevant = np.argsort(-relevance, kind="stable")[:MOST_CURVED]
        curved = np.sort(most_relevant[can_bend[most_relevant]])
        knots = np.array(HINGES, np.float32)
        number, knot = np.nonzero((low[curved] < knots) & (knots < high[curved]))
        stretched, stretches = _stretches(features.values[curved], sample.family)
        incomplete = np.flatnonzero(np.isnan(features.ranks).any(axis=1))
        return cls(
            len(ranks),
            curved[stretched],
            stretches,
            curved[number],
            knots[knot],
            incomplete,
            features.level_counts,
            Pairs.none(),
        )

    def groups(self) -> tuple[Integers, Integers]:
        """Each column's group, and each group's kind. A group is one feature's terms of a kind."""
        labels = np.repeat(np.arange(len(self.level_counts)), self.level_counts)
        parts = [
            (INTERCEPT, np.zeros(1, int)),
            (SLOPE, np.arange(self.numbers)),
            (CURVE, self.stretch_numbers),
            (CURVE, self.hinge_numbers),
            (MISSING, self.incomplete),
            (PAIR, np.arange(len(self.pairs))),
            (SURFACE, self.pairs.surfaces),
            (LABEL, labels),
        ]
        stride = sum(len(features) for _, features in parts)
        keys = np.concatenate([kind * stride + features for kind, features in parts])
        distinct, group = np.unique(keys, return_inverse=True)
        return group, distinct // stride

    def columns(self, features: Encoded) -> Floats:
        """The columns other than the labels', as rows."""
        sizes = [1, self.numbers, len(self.stretches), len(self.hinge_knots), len(self.incomplete)]
        columns = np.empty((sum(sizes) + self.pairs.width, len(features)), np.float32)
        ones, ranks, stretches, hinges, missing, pairs = np.split(columns, np.cumsum(sizes))
        ones[:], ranks[:] = 1, zero_filled(features.ranks)
        low, high = self.stretches[:, :1], self.stretches[:, 1:]
        stretches[:] = ramps(features.values[self.stretch_numbers], low, high)
        np.subtract(ranks[self.hinge_numbers], self.hinge_knots[:, None], out=hinges)
        np.maximum(hinges, 0, out=hinges)
        missing[:] = np.isnan(features.ranks[self.incomplete])
        self.pairs.fill(pairs, features)
        return columns

    def level_columns(self, features: Encoded) -> Integers:
        """For each label and unit, its place among the labels' columns."""
        places: Integers = features.codes + np.cumsum([0, *self.level_counts])[:-1, None]
        return places

    def one_hot(self, features: Encoded) -> sparse.csr_array:
        """The labels' columns, with a row for each unit."""
        columns = self.level_columns(features).T.ravel()
        starts = np.arange(len(features) + 1) * len(self.level_counts)
        shape = len(features), sum(self.level_counts)
        return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=shape)


def _stretches(values: Floats, family: Family) -> tuple[Integers, Floats]:
    """Each number's usual range, and ever wider stretches of its tails as far as they hold units.

    Spend follows past spend to its largest values, and a curve that went flat there would leave
    that confounding in. Odds and counts would explode instead, so they get no tails. With a slope
    for each stretch, a few bots far out bend only the last.
    """
    ordered = np.sort(values)
    low, high = usual_range(ordered.T)[:, :, None]
    widths = TAIL_GROWTH ** np.arange(1 + TAIL_STRETCHES * (family is NUMERIC), dtype=np.float32)
    ends = np.hstack([low * widths[::-1], high * widths])
    number, stretch = np.nonzero(np.diff(ends.clip(ordered[:, :1], ordered[:, -1:])) > 0)
    return number, np.column_stack([ends[number, stretch], ends[number, stretch + 1]])
