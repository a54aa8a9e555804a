"""Repeats the cross-fitting of a study whose figures would hang on how users fell into folds."""

import math
from collections.abc import Callable

import numpy as np

from adlift.arrays import Floats
from adlift.crossfit import FOLDS, CrossFit, Folds, Quality, Training, folds_of
from adlift.encoding import Encoded
from adlift.learners.interface import Learner
from adlift.weights import LEAST_DIVISOR

TOLERATED_NOISE = 0.02
MOST_REPEATS, MOST_FITTED_ROWS = 8, 100_000
Noise = Callable[[Folds, Training], float]
"""The share of the estimate's variance that one dealing of the folds adds."""


def steadied_fit(
    training: Training, learner: Learner, seed: int, noise: Noise, most_repeats: int
) -> tuple[CrossFit, Quality]:
    """With the quality of one fit."""
    first = training.fit(learner, seed)
    repeats = min(most_repeats, MOST_FITTED_ROWS // len(training.target))
    if repeats > 1:
        repeats = min(repeats, math.ceil(noise(first, training) / TOLERATED_NOISE))
    more = [training.fit(learner, seed, repeat) for repeat in range(1, repeats)]
    return CrossFit(training.encoder, [first, *more]), training.quality(first)


def propensity_noise(fit: Folds, training: Training) -> float:
    """How much the folds' models disagree on the controls' weights, beside the weights' size."""
    is_control = training.target == 0
    if not is_control.any():
        return 0
    chances = _by_every_fold(fit, training.features.take(np.flatnonzero(is_control)))
    odds = chances / np.maximum(1 - chances, LEAST_DIVISOR)
    size = np.sum(odds.mean(axis=0) ** 2) + np.count_nonzero(~is_control)
    return float(odds.var(axis=0, ddof=1).sum() / size)


def outcome_noise(fit: Folds, training: Training) -> float:
    """How much they disagree on the outcome, beside what they miss of it. A unit with a small
    `own_chance` of being in its arm stands for many, and magnifies both."""
    chance = training.units["own_chance"].to_numpy().clip(LEAST_DIVISOR)
    leverage = training.backscale * (1 - chance) / chance**2
    predictions = _by_every_fold(fit, training.features)
    held_out = np.choose(folds_of(training.units), predictions)
    missed = leverage @ (training.target - held_out) ** 2
    return float(leverage @ predictions.var(axis=0, ddof=1) / missed) if missed else 0


def _by_every_fold(fit: Folds, features: Encoded) -> Floats:
    return np.array([fit.predict_fold(fold, features) for fold in range(FOLDS)])
