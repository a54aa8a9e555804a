"""Cross-fitting: every unit is scored by a model that never saw its user."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from sklearn.metrics import roc_auc_score

from adlift.arrays import Floats, Integers
from adlift.encoding import Encoded, Encoder
from adlift.families import BINARY, FAMILIES, NUMERIC, Family
from adlift.learners.bins import Bins
from adlift.learners.interface import Learner, Predictor, Sample
from adlift.repeats import design_effect

FOLDS = 3
VALIDATION_PARTS = 5
# Fewer units than this teach a learner nothing that their mean does not.
LEAST_UNITS = 10


def folds_of(units: pa.Table, repeat: int = 0) -> Integers:
    return _dice(units, repeat) % FOLDS


def _dice(units: pa.Table, repeat: int) -> Integers:
    """The users' hashes, without the digits that earlier repeats dealt folds by."""
    dice: Integers = units["cluster_id"].to_numpy() // (FOLDS * VALIDATION_PARTS) ** repeat
    return dice


def for_each_fold[Result](work: Callable[[int], Result]) -> list[Result]:
    with ThreadPoolExecutor(FOLDS) as pool:
        return list(pool.map(work, range(FOLDS)))


class Batch:
    """Units with `cluster_id`, `numbers` and `labels`, encoded once for any number of models."""

    def __init__(self, units: pa.Table, features: Encoded) -> None:
        self.units, self.features = units, features
        self._folds: dict[int, list[tuple[Integers, Encoded]]] = {}

    def folds(self, repeat: int) -> list[tuple[Integers, Encoded]]:
        """Each fold's rows and their features."""
        if repeat not in self._folds:
            folds = folds_of(self.units, repeat)
            rows = (np.flatnonzero(folds == fold) for fold in range(FOLDS))
            self._folds[repeat] = [(own, self.features.take(own)) for own in rows]
        return self._folds[repeat]


@dataclass(frozen=True)
class Folds:
    """One dealing of the users into folds, and what it taught."""

    family_name: str
    repeat: int
    predictors: list[Predictor | float]
    """For each fold, what the other folds taught: a model, or just their mean."""
    shift: float
    """Added on the link's scale, to undo sampling by class."""
    centre: float
    scale: float

    def predict(self, batch: Batch) -> Floats:
        prediction = np.empty(len(batch.units))
        for fold, (rows, features) in enumerate(batch.folds(self.repeat)):
            if len(rows):
                prediction[rows] = self.predict_fold(fold, features)
        return prediction

    def predict_fold(self, fold: int, features: Encoded) -> Floats:
        predictor = self.predictors[fold]
        if isinstance(predictor, float):
            return np.full(len(features), predictor)
        score = predictor.predict(features) + self.shift
        return self.centre + self.scale * FAMILIES[self.family_name].mean(score)


@dataclass(frozen=True)
class CrossFit:
    encoder: Encoder
    repeats: list[Folds]

    def encode(self, units: pa.Table) -> Batch:
        return Batch(units, self.encoder.encode(units))

    def predict(self, units: pa.Table | Batch) -> Floats:
        """The expected target. A batch must come from a model with the same encoder."""
        batch = units if isinstance(units, Batch) else self.encode(units)
        mean: Floats = np.mean([folds.predict(batch) for folds in self.repeats], axis=0)
        return mean


@dataclass(frozen=True)
class Quality:
    """Held out, and weighted to stand for all units."""

    loss: float
    auc: float | None


class Training:
    """Rows with a `target` to fit to their `numbers` and `labels`.

    `training_rate` is each row's chance of having been drawn. A 0/1 target is fitted unweighted and
    shifted afterwards, since weights that differ a hundredfold make noisy scores.
    """

    def __init__(self, rows: pa.Table, family: Family, encoder: Encoder | None = None) -> None:
        self.encoder, self.family = encoder or Encoder.fit(rows), family
        order = np.argsort(rows["unit_id"].to_numpy(), kind="stable")
        self.features = self.encoder.encode(rows).take(order)
        self.units = rows.drop_columns(["numbers", "labels"]).take(order)
        self._bins = Bins(self.features)
        self.target = self.units["target"].to_numpy().astype(float)
        self.backscale = 1 / self.units["training_rate"].to_numpy()
        self._design_effect = design_effect(self.units)

    def fit(self, learner: Learner, seed: int, repeat: int = 0) -> Folds:
        family, target, backscale = self.family, self.target, self.backscale
        folds = folds_of(self.units, repeat)
        is_validation = _dice(self.units, repeat) // FOLDS % VALIDATION_PARTS == 0
        shift, centre, scale = _standardisation(family, target, backscale)
        weight = np.ones(len(target)) if family is BINARY else backscale / backscale.mean()
        # Single precision hides the rounding, so a constant added to the target changes nothing.
        scaled = ((target - centre) / scale).astype(np.float32).astype(float)

        def fit(fold: int) -> Predictor | float:
            rows = np.flatnonzero(folds != fold)
            if self.encoder.is_empty or len(rows) < LEAST_UNITS:
                return float(np.average(target, weights=backscale))
            if np.ptp(target[rows]) == 0:
                return float(target[rows[0]])
            own = self.features.take(rows), self._bins, rows, scaled[rows], weight[rows]
            return learner(Sample(*own, family, is_validation[rows], seed, self._design_effect))

        return Folds(family.name, repeat, for_each_fold(fit), shift, centre, scale)

    def quality(self, model: Folds) -> Quality:
        folds, held_out = folds_of(self.units, model.repeat), np.empty(len(self.target))

        def fill(fold: int) -> None:
            if len(rows := np.flatnonzero(folds == fold)):
                held_out[rows] = model.predict_fold(fold, self.features.take(rows))

        for_each_fold(fill)
        return _quality(self.family, self.target, held_out, self.backscale)


def cross_fit(
    rows: pa.Table, family: Family, learner: Learner, seed: int
) -> tuple[CrossFit, Quality]:
    training = Training(rows, family)
    folds = training.fit(learner, seed)
    return CrossFit(training.encoder, [folds]), training.quality(folds)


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
