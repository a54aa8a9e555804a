"""Repeats the cross-fitting of a propensity whose weights would hang on how users fell into folds."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.special import expit, logit

from adlift.arrays import Floats
from adlift.crossfit import FOLDS, VALIDATION_PARTS, CrossFit, Quality, cross_fit
from adlift.families import Family
from adlift.learners.interface import Learner
from adlift.weights import LEAST_DIVISOR

# The share of the estimate's variance that the folds may add.
TOLERATED_NOISE = 0.02
MOST_REPEATS, MOST_FITTED_ROWS = 12, 100_000


@dataclass(frozen=True)
class Steadied:
    fits: list[CrossFit]
    """Each with other folds."""

    def predict(self, units: pa.Table) -> Floats:
        chances = [fit.predict(_dealt(units, repeat)) for repeat, fit in enumerate(self.fits)]
        if len(chances) == 1:
            return chances[0]
        mean: Floats = expit(np.mean([logit(_bounded(each)) for each in chances], axis=0))
        return mean


def steadied_fit(
    training: pa.Table, family: Family, learner: Learner, seed: int
) -> tuple[Steadied, Quality]:
    """As `cross_fit`, for a target of 0 and 1. The quality is that of one fit."""
    first, quality = cross_fit(training, family, learner, seed)
    affordable = min(MOST_REPEATS, MOST_FITTED_ROWS // len(training))
    wanted = int(np.ceil(_fold_noise(first, training) / TOLERATED_NOISE)) if affordable > 1 else 1
    more = [
        cross_fit(_dealt(training, repeat), family, learner, seed)[0]
        for repeat in range(1, min(wanted, affordable))
    ]
    return Steadied([first, *more]), quality


def _fold_noise(fit: CrossFit, training: pa.Table) -> float:
    """How much the folds' models disagree on the controls' weights, against the weights' own size."""
    is_control = training["target"].to_numpy() == 0
    if not is_control.any():
        return 0
    features = fit.encoder.encode(training.filter(is_control))
    chances = _bounded(np.array([fit.predict_fold(fold, features) for fold in range(FOLDS)]))
    odds = chances / (1 - chances)
    size = np.sum(odds.mean(axis=0) ** 2) + np.count_nonzero(~is_control)
    return float(odds.var(axis=0, ddof=1).sum() / size)


def _bounded(chances: Floats) -> Floats:
    return chances.clip(LEAST_DIVISOR**2, 1 - LEAST_DIVISOR)


def _dealt(units: pa.Table, repeat: int) -> pa.Table:
    """The units with other digits of their users' hash in front, which deals them into other folds."""
    digits = units["cluster_id"].to_numpy() // (FOLDS * VALIDATION_PARTS) ** repeat
    return units.set_column(units.column_names.index("cluster_id"), "cluster_id", pa.array(digits))
