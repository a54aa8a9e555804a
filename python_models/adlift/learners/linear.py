"""A linear model whose ridge penalties are estimated from the data.

No one penalty suits both twenty strong features and two hundred weak ones, and a search by
cross-validation would cost many fits. So each group of columns has a prior variance, set between
Newton steps to maximise the marginal likelihood (MacKay's update).
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from adlift.arrays import Floats, Integers
from adlift.encoding import Encoded
from adlift.families import BINARY
from adlift.learners.basis import CURVE, INTERCEPT, Basis
from adlift.learners.interface import Sample
from adlift.learners.pairs import Pairs

STEPS_BEFORE_PAIRS = 1
MOST_STEPS = 12
HALVINGS = 12
# Newton's next step would be about the square of this typical change of a score.
SETTLED_CHANGE = 0.08
FIRST_VARIANCE = 0.1**2
LEAST_VARIANCE, MOST_VARIANCE = 1e-3**2, 5.0**2
# How many coefficients' worth of evidence a group borrows from the others of its kind.
BORROWED = 3.0
# The best-predicting penalty leaves confounding behind, so we shrink less than it would.
# Curves are many and mostly flat, so there it would add only noise.
UNDERSMOOTHING = 8.0


@dataclass(frozen=True)
class Linear:
    basis: Basis
    coefficients: Floats

    def predict(self, features: Encoded) -> Floats:
        one_hot = self.basis.one_hot(features)
        dense, levels = np.split(self.coefficients, [len(self.coefficients) - one_hot.shape[1]])
        score: Floats = one_hot @ levels
        for units, columns in self.basis.blocks(features):
            # Not BLAS, whose rounding of a unit depends on its place in the batch.
            score[units] += np.einsum("c,cu->u", dense, columns)
        return score


def fit_linear(sample: Sample) -> Linear:
    basis = Basis.choose(sample.features, sample.target)
    start = np.zeros(len(basis.groups()[0]))
    start[:1] = sample.family.link(np.array([np.average(sample.target, weights=sample.weight)]))
    score = np.full(len(sample.target), start[0])
    rough, score = _newton(Linear(basis, start), score, sample, STEPS_BEFORE_PAIRS)

    residual = sample.weight * (sample.target - sample.family.mean(score))
    pairs = Pairs.screen(sample.features, residual)
    first_level = len(start) - sum(basis.level_counts)
    widened = np.insert(rough.coefficients, first_level, np.zeros(len(pairs)))
    return _newton(Linear(replace(basis, pairs=pairs), widened), score, sample, MOST_STEPS)[0]


def _newton(model: Linear, score: Floats, sample: Sample, steps: int) -> tuple[Linear, Floats]:
    """Improve a model whose predictions are `score`."""
    basis, coefficients = model.basis, model.coefficients
    group, kind = basis.groups()
    variances = np.full(len(kind), FIRST_VARIANCE)
    for _ in range(steps):
        weight = sample.weight / dispersion(sample, score)
        gradient, hessian = _derivatives(basis, sample, weight, score)
        pull = gradient + hessian @ coefficients
        variances = _reestimated(variances, hessian, pull, group, kind)
        penalty = _penalty(np.where(kind == CURVE, 1, UNDERSMOOTHING) * variances, group, kind)
        step = linalg.cho_solve(_factor(hessian, penalty), pull) - coefficients
        change = Linear(basis, step).predict(sample.features)

        # A full step can overshoot, so it is halved until the objective falls.
        before = weight @ sample.family.loss(sample.target, score) + penalty @ coefficients**2 / 2
        for share in 0.5 ** np.arange(HALVINGS):
            loss = weight @ sample.family.loss(sample.target, score + share * change)
            if loss + penalty @ (coefficients + share * step) ** 2 / 2 <= before:
                coefficients, score = coefficients + share * step, score + share * change
                break
        if step @ hessian @ step < SETTLED_CHANGE**2 * hessian[0, 0]:
            break
    return Linear(basis, coefficients), score


def dispersion(sample: Sample, score: Floats) -> float:
    """How much noisier the weighted target is than its family supposes."""
    if sample.family is BINARY:
        return sample.design_effect
    mean = sample.family.mean(score)
    noise = np.sum((sample.weight * (sample.target - mean)) ** 2)
    return sample.design_effect * max(
        float(noise / (sample.weight @ sample.family.variance(mean))), 1e-3
    )


def _derivatives(
    basis: Basis, sample: Sample, weight: Floats, score: Floats
) -> tuple[Floats, Floats]:
    """The gradient of the log likelihood, and its curvature."""
    mean = sample.family.mean(score)
    residual = weight * (sample.target - mean)
    root = np.sqrt(weight * sample.family.variance(mean))
    one_hot = basis.one_hot(sample.features)
    scaled = one_hot.multiply(root[:, None]).tocsr()

    gradient, within, across = np.zeros((3, 1))
    for units, columns in basis.blocks(sample.features):
        gradient = gradient + columns @ residual[units]
        columns *= root[units]
        within = within + columns @ columns.T
        across = across + scaled[units].T @ columns.T
    hessian = np.block([[within, across.T], [across, (scaled.T @ scaled).toarray()]])
    return np.concatenate([gradient, one_hot.T @ residual]), hessian


def _penalty(variances: Floats, group: Integers, kind: Integers) -> Floats:
    return np.where(kind == INTERCEPT, 1e-6, 1 / variances)[group]


def _factor(hessian: Floats, penalty: Floats) -> tuple[Floats, bool]:
    # Features may be exactly collinear. The last term outweighs the rounding of their sums.
    ridge = np.diag(penalty + 1e-10 * np.diag(hessian))
    factor: tuple[Floats, bool] = linalg.cho_factor(hessian + ridge, lower=True)
    return factor


def _reestimated(
    variances: Floats, hessian: Floats, pull: Floats, group: Integers, kind: Integers
) -> Floats:
    for _ in range(2):
        penalty = _penalty(variances, group, kind)
        factor = _factor(hessian, penalty)
        posterior = np.diag(linalg.lapack.dpotri(factor[0], lower=True)[0])
        # How many of each group's coefficients the data determine, rather than the prior.
        determined = np.bincount(group, (1 - penalty * posterior).clip(0))
        size = np.bincount(group, linalg.cho_solve(factor, pull) ** 2)
        typical = (np.bincount(kind, size) + FIRST_VARIANCE) / (np.bincount(kind, determined) + 1)
        variances = (size + BORROWED * typical[kind]) / (determined + BORROWED)
        variances = variances.clip(LEAST_VARIANCE, MOST_VARIANCE)
    return variances
