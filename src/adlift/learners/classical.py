"""The learners that Wang et al. compare with boosted trees, on scikit-learn.

The linear ones see each label one-hot and each number as the normal score of its rank, with no
curves or products. On raw heavy-tailed numbers they give a few users enormous weights.
"""

import warnings
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, LogisticRegression, PoissonRegressor, Ridge

from adlift.arrays import Floats, Integers
from adlift.encoding import Encoded
from adlift.families import BINARY, FAMILIES, NUMERIC, Family
from adlift.learners.interface import Sample

# Each a multiple of the penalty at which noise alone just fails to enter the model.
LASSO_PENALTIES = (2.0, 0.7, 0.2)
LASSO_STEPS = 25
LASSO_MOST_STEP = 10.0
LASSO_SETTLED = 0.005
PCA_VARIANCE_KEPT = 0.9
PCA_ROWS = 20_000
FOREST_TREES = 50
FOREST_ROWS = 50_000
LEAST_LEAF_ROWS = 50
LEAF_EVENTS = 20
FOREST_PRIOR_SHARE = 0.02

# Set once, since folds are fitted in threads and `catch_warnings` is not safe in them. A fit that
# stops early is still judged by its held-out loss and by the balance check.
warnings.filterwarnings("ignore", category=ConvergenceWarning)


@dataclass(frozen=True)
class Columns:
    """Turns features into a matrix with a row for each unit."""

    incomplete: tuple[int, ...]

    @classmethod
    def choose(cls, features: Encoded) -> Self:
        return cls(tuple(np.flatnonzero(np.isnan(features.ranks).any(axis=1))))

    def numbers(self, features: Encoded) -> Floats:
        is_missing = np.isnan(features.ranks[list(self.incomplete)])
        return np.concatenate([np.nan_to_num(features.ranks), is_missing], dtype=float).T

    def matrix(self, features: Encoded) -> sparse.csr_matrix:
        one_hots = [
            sparse.identity(count, format="csr")[codes]
            for count, codes in zip(features.level_counts, features.codes, strict=True)
        ]
        return sparse.hstack([sparse.csr_matrix(self.numbers(features)), *one_hots], format="csr")


@dataclass(frozen=True)
class Coefficients:
    columns: Columns
    slopes: Floats
    intercept: float

    def predict(self, features: Encoded) -> Floats:
        score: Floats = self.columns.matrix(features) @ self.slopes + self.intercept
        return score


@dataclass(frozen=True)
class Tree:
    """A fitted tree as plain arrays, with an element for each node."""

    columns: Integers
    thresholds: Floats
    children: Integers
    """The left and the right ones, as two rows; -1 at a leaf."""
    values: Floats

    @classmethod
    def of(cls, fitted: Any) -> Self:
        children = np.array([fitted.children_left, fitted.children_right])
        return cls(fitted.feature, fitted.threshold, children, fitted.value.ravel())

    def predict(self, matrix: Floats) -> Floats:
        nodes, rows = np.zeros(len(matrix), np.intp), np.arange(len(matrix))
        while len(rows := rows[self.children[0, nodes[rows]] >= 0]):
            at = nodes[rows]
            goes_right = matrix[rows, self.columns[at]] > self.thresholds[at]
            nodes[rows] = self.children[goes_right.astype(np.intp), at]
        return self.values[nodes]


@dataclass(frozen=True)
class Forest:
    columns: Columns
    level_means: tuple[Floats, ...]
    """Trees split a label by the mean target of its levels."""
    trees: list[Tree]
    mean: float
    family_name: str

    def matrix(self, features: Encoded) -> Floats:
        labels = (
            means[codes] for means, codes in zip(self.level_means, features.codes, strict=True)
        )
        return np.column_stack([self.columns.numbers(features), *labels])

    def predict(self, features: Encoded) -> Floats:
        matrix = self.matrix(features).astype(np.float32)
        vote = np.mean([tree.predict(matrix) for tree in self.trees], axis=0)
        family = FAMILIES[self.family_name]
        # A unanimous vote would be an infinite score.
        share = 0 if family is NUMERIC else FOREST_PRIOR_SHARE
        return family.link((1 - share) * vote + share * self.mean)


def fit_logistic(sample: Sample) -> Coefficients:
    """Logistic, linear or Poisson regression, with just enough ridge to have a solution."""
    columns = Columns.choose(sample.features)
    return Coefficients(columns, *_regress(columns.matrix(sample.features), sample))


def fit_pca(sample: Sample) -> Coefficients:
    """The same regression, on the leading principal components."""
    columns = Columns.choose(sample.features)
    matrix = columns.matrix(sample.features)
    rows = matrix[:PCA_ROWS]
    if (rows.max(axis=0) != rows.min(axis=0)).nnz == 0:
        return fit_logistic(sample)
    pca = PCA(PCA_VARIANCE_KEPT, svd_solver="covariance_eigh").fit(rows.toarray())
    slopes, intercept = _regress(matrix @ pca.components_.T, sample)
    return Coefficients(columns, pca.components_.T @ slopes, intercept)


def fit_lasso(sample: Sample) -> Coefficients:
    """An L1 penalty, chosen on the validation users."""
    columns = Columns.choose(sample.features)
    matrix = columns.matrix(sample.features)
    held_back, target, weight = sample.is_validation, sample.target, sample.weight

    def validation_loss(penalty: float) -> float:
        kept = ~held_back
        slopes, intercept = _lasso(matrix[kept], target[kept], weight[kept], sample.family, penalty)
        score = matrix[held_back] @ slopes + intercept
        return float(weight[held_back] @ sample.family.loss(target[held_back], score))

    can_tune = held_back.any() and len(np.unique(target[~held_back])) > 1
    penalty = min(LASSO_PENALTIES, key=validation_loss) if can_tune else LASSO_PENALTIES[0]
    return Coefficients(columns, *_lasso(matrix, target, weight, sample.family, penalty))


def fit_random_forest(sample: Sample) -> Forest:
    """A regression forest, whose mean vote on a 0/1 target is a probability."""
    target, weight = sample.target, sample.weight
    mean = float(np.average(target, weights=weight))
    level_means = tuple(
        (np.bincount(codes, weight * target, count) + LEAST_LEAF_ROWS * mean)
        / (np.bincount(codes, weight, count) + LEAST_LEAF_ROWS)
        for count, codes in zip(sample.features.level_counts, sample.features.codes, strict=True)
    )
    rarer_share = 0.5 if sample.family is NUMERIC else min(np.mean(target != 0), 0.5)
    trees = RandomForestRegressor(
        FOREST_TREES,
        min_samples_leaf=max(
            LEAST_LEAF_ROWS, min(round(LEAF_EVENTS / rarer_share), len(target) // 20)
        ),
        max_features=0.5,
        max_samples=min(len(target), FOREST_ROWS),
        random_state=sample.seed,
    )
    forest = Forest(Columns.choose(sample.features), level_means, [], mean, sample.family.name)
    trees.fit(forest.matrix(sample.features), target, sample_weight=weight)
    return replace(forest, trees=[Tree.of(each.tree_) for each in trees.estimators_])


def _regress(matrix: Any, sample: Sample) -> tuple[Floats, float]:
    if sample.family is BINARY:
        model = LogisticRegression(solver="newton-cholesky", tol=1e-6)
    elif sample.family is NUMERIC:
        model = Ridge(alpha=1.0, tol=1e-8)
    else:
        model = PoissonRegressor(alpha=1 / sample.weight.sum(), solver="newton-cholesky", tol=1e-6)
    return _solution(model.fit(matrix, sample.target, sample_weight=sample.weight))


def _lasso(
    matrix: sparse.csr_matrix, target: Floats, weight: Floats, family: Family, multiple: float
) -> tuple[Floats, float]:
    """Iteratively reweighted least squares, since scikit-learn has no L1 Poisson regression."""
    penalty = multiple * np.sqrt(
        np.sum((weight * (target - np.average(target, weights=weight))) ** 2)
    )
    score = np.full(len(target), family.link(np.array(np.average(target, weights=weight))))
    model = Lasso(warm_start=True, max_iter=200)
    by_column = matrix.tocsc()
    for _ in range(LASSO_STEPS):
        mean = family.mean(score)
        curvature = family.variance(mean).clip(1e-6)
        if family is not NUMERIC:
            # Bounds each unit's step, and leaves the optimum as it is.
            curvature = np.maximum(curvature, np.abs(target - mean) / LASSO_MOST_STEP)
        model.set_params(alpha=penalty / (weight @ curvature))
        model.fit(by_column, score + (target - mean) / curvature, sample_weight=weight * curvature)
        previous, score = score, model.predict(matrix)
        if np.average((score - previous) ** 2, weights=weight * curvature) < LASSO_SETTLED**2:
            break
    return _solution(model)


def _solution(model: Any) -> tuple[Floats, float]:
    return np.ravel(model.coef_), float(np.ravel(model.intercept_)[0])
