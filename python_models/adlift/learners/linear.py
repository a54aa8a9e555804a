"""An additive model whose ridge penalties are estimated from the data.

No one penalty suits both twenty strong features and two hundred weak ones, and a search by
cross-validation would cost many fits. So each group of columns has a prior variance, set between
Newton steps to maximise the marginal likelihood (MacKay's update).
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from adlift.arrays import Floats, Integers
from adlift.encoding import Encoded
from adlift.families import BINARY
from adlift.learners.basis import INTERCEPT, Basis
from adlift.learners.interface import Sample

MOST_STEPS = 12
SETTLED_GAIN = 1e-3
FIRST_VARIANCE = 0.1**2
LEAST_VARIANCE, MOST_VARIANCE = 1e-3**2, 5.0**2
# How many coefficients' worth of evidence a group borrows from the others of its kind.
BORROWED = 3.0
# The best-predicting penalty leaves confounding behind, so we shrink less than it would.
UNDERSMOOTHING = 2.0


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
    group, kind = basis.groups()
    variances = np.full(len(kind), FIRST_VARIANCE)
    coefficients = np.zeros(len(group))
    coefficients[:1] = sample.family.link(
        np.array([np.average(sample.target, weights=sample.weight)])
    )
    score = np.full(len(sample.target), coefficients[0])

    for _ in range(MOST_STEPS):
        weight = sample.weight / _dispersion(sample, score)
        gradient, hessian = _derivatives(basis, sample, weight, score)
        pull = gradient + hessian @ coefficients
        variances = _reestimated(variances, hessian, pull, group, kind)
        penalty = _penalty(UNDERSMOOTHING * variances, group, kind)
        step = linalg.cho_solve(_factor(hessian, penalty), pull) - coefficients
        change = Linear(basis, step).predict(sample.features)

        def objective(share: float) -> float:
            loss = weight @ sample.family.loss(sample.target, score + share * change)  # noqa: B023
            return float(loss + penalty @ (coefficients + share * step) ** 2 / 2)  # noqa: B023

        before = objective(0)
        share = next((0.5**k for k in range(12) if objective(0.5**k) <= before), 0)
        coefficients, score = coefficients + share * step, score + share * change
        if step @ hessian @ step < SETTLED_GAIN * np.trace(hessian[:1, :1]):
            break
    return Linear(basis, coefficients)


def _dispersion(sample: Sample, score: Floats) -> float:
    """How much noisier the weighted target is than its family supposes."""
    if sample.family is BINARY:
        return 1.0
    mean = sample.family.mean(score)
    noise = np.sum((sample.weight * (sample.target - mean)) ** 2)
    return max(float(noise / (sample.weight @ sample.family.variance(mean))), 1e-3)


def _derivatives(
    basis: Basis, sample: Sample, weight: Floats, score: Floats
) -> tuple[Floats, Floats]:
    """The gradient of the log likelihood, and its curvature."""
    mean = sample.family.mean(score)
    residual = (weight * (sample.target - mean)).astype(np.float32)
    root = np.sqrt(weight * sample.family.variance(mean)).astype(np.float32)
    one_hot = basis.one_hot(sample.features)
    scaled = one_hot.multiply(root[:, None]).tocsr()

    gradient, within, across = np.zeros((3, 1))
    for units, columns in basis.blocks(sample.features):
        gradient = gradient + columns @ residual[units]
        columns *= root[units]
        within = within + columns @ columns.T
        across = across + scaled[units].T @ columns.T
    scaled = scaled.astype(float)
    hessian = np.block([[within, across.T], [across, (scaled.T @ scaled).toarray()]])
    return np.concatenate([gradient, one_hot.T @ residual.astype(float)]), hessian


def _penalty(variances: Floats, group: Integers, kind: Integers) -> Floats:
    return np.where(kind == INTERCEPT, 1e-6, 1 / variances)[group]


def _factor(hessian: Floats, penalty: Floats) -> tuple[Floats, bool]:
    # The last term outweighs the rounding of the single-precision sums.
    ridge = np.diag(penalty + 1e-5 * np.diag(hessian))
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
