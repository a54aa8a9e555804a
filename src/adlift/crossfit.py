"""Cross-fitting: every unit is scored by a model that never saw its user."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pyarrow as pa
from sklearn.metrics import roc_auc_score

from adlift.arrays import Floats, Integers
from adlift.encoding import Encoded, Encoder
from adlift.families import BINARY, FAMILIES, NUMERIC, Family
from adlift.learners.interface import Learner, Predictor, Sample
from adlift.repeats import design_effect

FOLDS = 3
VALIDATION_PARTS = 5
# Fewer units than this teach a learner nothing that their mean does not.
LEAST_UNITS = 10

Result = TypeVar("Result")


def folds_of(units: pa.Table) -> Integers:
    folds: Integers = units["cluster_id"].to_numpy() % FOLDS
    return folds


def for_each_fold(work: Callable[[int], Result]) -> list[Result]:
    with ThreadPoolExecutor(FOLDS) as pool:
        return list(pool.map(work, range(FOLDS)))


@dataclass(frozen=True)
class CrossFit:
    family_name: str
    encoder: Encoder
    predictors: list[Predictor | float]
    """For each fold, what the other folds taught: a model, or just their mean."""
    shift: float
    """Added on the link's scale, to undo sampling by class."""
    centre: float
    scale: float

    def predict(self, units: pa.Table) -> Floats:
        """The expected target of units with `cluster_id`, `numbers` and `labels`."""
        folds = folds_of(units)
        prediction = np.empty(len(units))

        def fill(fold: int) -> None:
            if len(rows := np.flatnonzero(folds == fold)):
                prediction[rows] = self.predict_fold(fold, self.encoder.encode(units.take(rows)))

        for_each_fold(fill)
        return prediction

    def predict_fold(self, fold: int, features: Encoded) -> Floats:
        predictor = self.predictors[fold]
        if isinstance(predictor, float):
            return np.full(len(features), predictor)
        score = predictor.predict(features) + self.shift
        return self.centre + self.scale * FAMILIES[self.family_name].mean(score)


@dataclass(frozen=True)
class Quality:
    """Held out, and weighted to stand for all units."""

    loss: float
    auc: float | None


def cross_fit(
    training: pa.Table, family: Family, learner: Learner, seed: int
) -> tuple[CrossFit, Quality]:
    """Fit `target` to `numbers` and `labels`.

    `training_rate` is each row's chance of having been drawn. A 0/1 target is fitted unweighted and
    shifted afterwards, since weights that differ a hundredfold make noisy scores.
    """
    encoder = Encoder.fit(training)
    order = np.argsort(training["unit_id"].to_numpy(), kind="stable")
    features = encoder.encode(training).take(order)
    training = training.select(["cluster_id", "target", "training_rate"]).take(order)
    target = training["target"].to_numpy().astype(float)
    backscale = 1 / training["training_rate"].to_numpy()
    folds, repeats = folds_of(training), design_effect(training)
    is_validation = training["cluster_id"].to_numpy() // FOLDS % VALIDATION_PARTS == 0

    shift, centre, scale = _standardisation(family, target, backscale)
    weight = np.ones(len(target)) if family is BINARY else backscale / backscale.mean()
    # Single precision hides the rounding, so that a constant added to the target changes nothing.
    scaled = ((target - centre) / scale).astype(np.float32).astype(float)

    def fit(fold: int) -> Predictor | float:
        rows = np.flatnonzero(folds != fold)
        if encoder.is_empty or len(rows) < LEAST_UNITS:
            return float(np.average(target, weights=backscale))
        if np.ptp(target[rows]) == 0:
            return float(target[rows[0]])
        return learner(
            Sample(
                features.take(rows),
                scaled[rows],
                weight[rows],
                family,
                is_validation[rows],
                seed,
                repeats,
            )
        )

    model = CrossFit(family.name, encoder, for_each_fold(fit), shift, centre, scale)
    held_out = np.empty(len(target))

    def fill(fold: int) -> None:
        if len(rows := np.flatnonzero(folds == fold)):
            held_out[rows] = model.predict_fold(fold, features.take(rows))

    for_each_fold(fill)
    return model, _quality(family, target, held_out, backscale)


def _standardisation(
    family: Family, target: Floats, backscale: Floats
) -> tuple[float, float, float]:
    """The shift, centre and scale that `CrossFit` applies to a learner's predictions."""
    if np.ptp(target) == 0:
        return 0.0, 0.0, 1.0
    if family is BINARY:
        return float(np.log(backscale[target == 1][0] / backscale[target == 0][0])), 0.0, 1.0
    if family is NUMERIC:
        centre = float(np.average(target, weights=backscale))
        return 0.0, centre, float(np.sqrt(np.average((target - centre) ** 2, weights=backscale)))
    return 0.0, 0.0, float(target[target != 0].mean())


def _quality(family: Family, target: Floats, prediction: Floats, backscale: Floats) -> Quality:
    if family is not NUMERIC:
        prediction = prediction.clip(1e-12, 1 - 1e-12 if family is BINARY else None)
    loss = np.average(family.loss(target, family.link(prediction)), weights=backscale)
    has_auc = family is BINARY and np.ptp(target) > 0
    return Quality(float(loss), float(roc_auc_score(target, prediction)) if has_auc else None)
