"""Repeats the cross-fitting of a study whose figures would hang on how users fell into folds."""

import math
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from adlift.arrays import Floats
from adlift.crossfit import FOLDS, VALIDATION_PARTS, CrossFit, Quality, cross_fit
from adlift.families import Family
from adlift.learners.interface import Learner
from adlift.weights import LEAST_DIVISOR

# The share of the estimate's variance that the folds may add.
TOLERATED_NOISE = 0.02
MOST_REPEATS, MOST_FITTED_ROWS = 8, 100_000


@dataclass(frozen=True)
class Steadied:
    fits: list[CrossFit]
    """Each with other folds."""

    def predict(self, units: pa.Table) -> Floats:
        each = [fit.predict(_dealt(units, repeat)) for repeat, fit in enumerate(self.fits)]
        mean: Floats = np.mean(each, axis=0)
        return mean


def steadied_fit(
    training: pa.Table, family: Family, learner: Learner, seed: int, repeats: int | None
) -> tuple[Steadied, Quality]:
    """As `cross_fit`, with the quality of one fit. A propensity finds its own number of repeats."""
    first, quality = cross_fit(training, family, learner, seed)
    affordable = min(MOST_REPEATS, MOST_FITTED_ROWS // len(training))
    if repeats is None:
        repeats = math.ceil(_fold_noise(first, training) / TOLERATED_NOISE) if affordable > 1 else 1
    more = [
        cross_fit(_dealt(training, repeat), family, learner, seed)[0]
        for repeat in range(1, min(repeats, affordable))
    ]
    return Steadied([first, *more]), quality


def _fold_noise(fit: CrossFit, training: pa.Table) -> float:
    """How much the folds' models disagree on the controls' weights, beside the weights' size."""
    is_control = training["target"].to_numpy() == 0
    if not is_control.any():
        return 0
    features = fit.encoder.encode(training.filter(is_control))
    chances = np.array([fit.predict_fold(fold, features) for fold in range(FOLDS)])
    odds = chances / np.maximum(1 - chances, LEAST_DIVISOR)
    size = np.sum(odds.mean(axis=0) ** 2) + np.count_nonzero(~is_control)
    return float(odds.var(axis=0, ddof=1).sum() / size)


def _dealt(units: pa.Table, repeat: int) -> pa.Table:
    """The units without the digits of their users' hash that earlier repeats dealt folds by."""
    digits = units["cluster_id"].to_numpy() // (FOLDS * VALIDATION_PARTS) ** repeat
    return units.set_column(units.column_names.index("cluster_id"), "cluster_id", pa.array(digits))
