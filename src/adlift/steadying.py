"""Repeats the cross-fitting of a study whose figures would hang on how users fell into folds."""

import math

import numpy as np

from adlift.crossfit import FOLDS, CrossFit, Folds, Quality, Training
from adlift.learners.interface import Learner
from adlift.weights import LEAST_DIVISOR

# The share of the estimate's variance that the folds may add.
TOLERATED_NOISE = 0.02
MOST_REPEATS, MOST_FITTED_ROWS = 8, 100_000


def steadied_fit(
    training: Training, learner: Learner, seed: int, repeats: int | None
) -> tuple[CrossFit, Quality]:
    """With the quality of one fit. A propensity finds its own number of repeats."""
    first = training.fit(learner, seed)
    affordable = min(MOST_REPEATS, MOST_FITTED_ROWS // len(training.target))
    if repeats is None:
        repeats = math.ceil(_fold_noise(first, training) / TOLERATED_NOISE) if affordable > 1 else 1
    more = [training.fit(learner, seed, repeat) for repeat in range(1, min(repeats, affordable))]
    return CrossFit(training.encoder, [first, *more]), training.quality(first)


def _fold_noise(fit: Folds, training: Training) -> float:
    """How much the folds' models disagree on the controls' weights, beside the weights' size."""
    is_control = training.target == 0
    if not is_control.any():
        return 0
    features = training.features.take(np.flatnonzero(is_control))
    chances = np.array([fit.predict_fold(fold, features) for fold in range(FOLDS)])
    odds = chances / np.maximum(1 - chances, LEAST_DIVISOR)
    size = np.sum(odds.mean(axis=0) ** 2) + np.count_nonzero(~is_control)
    return float(odds.var(axis=0, ddof=1).sum() / size)
