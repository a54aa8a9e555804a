"""A linear model whose ridge penalties are estimated from the data.

No one penalty suits both twenty strong features and two hundred weak ones, and a search by
cross-validation would cost many fits. So each group of columns has a prior variance, set between
Newton steps to maximise the marginal likelihood (MacKay's update).
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from adlift.arrays import Floats, Integers
from adlift.encoding import Encoded
from adlift.families import BINARY
from adlift.learners.basis import CURVE, INTERCEPT, Basis
from adlift.learners.design import Design
from adlift.learners.interface import Sample
from adlift.learners.pairs import Pairs

FEW_UNITS, FEW_EVENTS = 10_000, 1_000
STEPS_BEFORE_PAIRS = 1
MOST_STEPS = 12
# Newton's next step would be about the square of this typical change of a score.
SETTLED_CHANGE = 0.08
FIRST_VARIANCE = 0.1**2
MOST_VARIANCE = 5.0**2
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
        width = len(self.coefficients) - sum(self.basis.level_counts)
        dense, levels = self.coefficients[:width].astype(np.float32), self.coefficients[width:]
        score: Floats = levels[self.basis.level_columns(features)].sum(axis=0)
        for units in features.blocks():
            score[units] += _unit_sums(dense, self.basis.columns(features[units]))
        return score


def _unit_sums(coefficients: Floats, columns: Floats) -> Floats:
    """Rounded alike wherever a unit stands in its batch, which the engine decides anew each run.
    BLAS would not, and NumPy adds up a lone unit in another order."""
    units = columns.shape[1]
    several = columns if units > 1 else columns.repeat(2, axis=1)
    sums: Floats = np.einsum("c,cu->u", coefficients, several)
    return sums[:units]


def fit_linear(sample: Sample) -> tuple[Linear, Floats]:
    """The model, and its scores of the sample."""
    basis, few = Basis.choose(sample), _first_few(sample)
    start = np.zeros(len(basis.groups()[0]))
    start[:1] = _flat_score(sample)
    rough, _ = _newton(Linear(basis, start), [few], STEPS_BEFORE_PAIRS)

    screened = sample.first(Pairs.screened_units(sample.features))
    errors = screened.target - sample.family.mean(rough.predict(screened.features))
    pairs = Pairs.screen(screened.features, screened.weight * errors)
    first_level = len(start) - sum(basis.level_counts)
    widened = np.insert(rough.coefficients, first_level, np.zeros(pairs.width))
    samples = [few, sample] if len(few.target) < len(sample.target) else [sample]
    return _newton(Linear(replace(basis, pairs=pairs), widened), samples, MOST_STEPS)


def _first_few(sample: Sample) -> Sample:
    """Enough units to bring a fit so near that it needs only a step or two on all of them."""
    enough = max(FEW_UNITS, int(_events(sample)[:FEW_EVENTS][-1]))
    return sample.first(enough) if 2 * enough < len(sample.target) else sample


def _events(sample: Sample) -> Integers:
    """The units that a fit learns from: those whose target is not the usual one."""
    return np.flatnonzero(sample.target != np.median(sample.target))


def _flat_score(sample: Sample) -> Floats:
    return sample.family.link(np.array([np.average(sample.target, weights=sample.weight)]))


def _newton(model: Linear, samples: list[Sample], steps: int) -> tuple[Linear, Floats]:
    """Improve a model on each sample in turn."""
    group, kind = model.basis.groups()
    variances, coefficients = np.full(len(kind), FIRST_VARIANCE), model.coefficients
    for sample in samples:
        design, family = Design(model.basis, sample.features), sample.family
        score = design.scores(coefficients)
        # With as many columns as events a fit can pass through them all, see no noise, and drop
        # its penalty. So by that share, the noise is taken about the mean instead.
        doubt = len(coefficients) / max(len(_events(sample)), len(coefficients))
        about_mean = dispersion(sample, np.full(len(score), _flat_score(sample)))
        products = design.products(sample.weight * family.variance(family.mean(score)))
        factor, drag = None, np.zeros_like(coefficients)
        for _ in range(steps):
            about_fit = dispersion(sample, score)
            noise = about_fit + doubt * (about_mean - about_fit)
            weight, mean = sample.weight / noise, family.mean(score)
            slope = design.sums(weight * (sample.target - mean))
            # The products are most of the work. Where the old ones show a small step, they will do.
            if factor is not None and not _is_small(_solved(factor, slope - drag), products):
                products = design.products(sample.weight * family.variance(mean))
            hessian = products / noise
            pull = slope + hessian @ coefficients
            variances = _reestimated(variances, hessian, pull, group, kind)
            penalty = _penalty(np.where(kind == CURVE, 1, UNDERSMOOTHING) * variances, group, kind)
            factor = _factor(hessian, penalty)
            step = _solved(factor, pull) - coefficients
            line = _Line(coefficients, step, score, design.scores(step))
            coefficients, score = line.descended(replace(sample, weight=weight), penalty)
            drag = penalty * coefficients
            if _is_small(step, products):
                break
    return Linear(model.basis, coefficients), score


def _solved(factor: Floats, pull: Floats) -> Floats:
    solved: Floats = linalg.cho_solve((factor, True), pull, check_finite=False)
    return solved


def _is_small(step: Floats, products: Floats) -> bool:
    return bool(step @ products @ step < SETTLED_CHANGE**2 * products[0, 0])


@dataclass(frozen=True)
class _Line:
    coefficients: Floats
    step: Floats
    score: Floats
    change: Floats

    def descended(self, sample: Sample, penalty: Floats) -> tuple[Floats, Floats]:
        """A full step can overshoot, so it is halved until the objective falls."""

        def objective(share: float) -> float:
            coefficients, score = self._at(share)
            loss = sample.weight @ sample.family.loss(sample.target, score)
            return float(loss + penalty @ coefficients**2 / 2)

        before, shares = objective(0), 0.5 ** np.arange(MOST_STEPS)
        return self._at(next((share for share in shares if objective(share) <= before), 0))

    def _at(self, share: float) -> tuple[Floats, Floats]:
        return self.coefficients + share * self.step, self.score + share * self.change


def dispersion(sample: Sample, score: Floats) -> float:
    """How much noisier the weighted target is than its family supposes."""
    if sample.family is BINARY:
        return sample.design_effect
    mean = sample.family.mean(score)
    noise = np.sum((sample.weight * (sample.target - mean)) ** 2)
    return sample.design_effect * max(
        float(noise / (sample.weight @ sample.family.variance(mean))), 1e-3
    )


def _penalty(variances: Floats, group: Integers, kind: Integers) -> Floats:
    return np.where(kind == INTERCEPT, 1e-6, 1 / variances)[group]


def _factor(hessian: Floats, penalty: Floats) -> Floats:
    """Cholesky's lower one. Columns may be exactly collinear, so a ridge must outweigh the
    rounding of their sums."""

    def with_ridge(share: float) -> Floats:
        ridged = hessian.copy("F")
        np.fill_diagonal(ridged, penalty + (1 + share) * np.diag(hessian))
        factor: Floats = linalg.cholesky(ridged, lower=True, overwrite_a=True)
        return factor

    for share in 10.0 ** np.arange(-5, 0):
        with suppress(linalg.LinAlgError):
            return with_ridge(share)
    return with_ridge(1)


def _reestimated(
    variances: Floats, hessian: Floats, pull: Floats, group: Integers, kind: Integers
) -> Floats:
    for _ in range(2):
        penalty = _penalty(variances, group, kind)
        root, _ = linalg.lapack.dtrtri(_factor(hessian, penalty), lower=True, overwrite_c=True)
        posterior = np.einsum("ij,ij->j", root, root)
        # How many of each group's coefficients the data determine, rather than the prior.
        determined = np.bincount(group, (1 - penalty * posterior).clip(0))
        size = np.bincount(group, (root @ pull @ root) ** 2)
        typical = (np.bincount(kind, size) + FIRST_VARIANCE) / (np.bincount(kind, determined) + 1)
        variances = (size + BORROWED * typical[kind]) / (determined + BORROWED)
        variances = np.minimum(variances, MOST_VARIANCE)
    return variances
