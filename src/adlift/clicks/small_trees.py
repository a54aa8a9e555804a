"""LightGBM for a user's own score, where noise in the model is noise in the result.

The study's learner shrinks little, since its noise averages out over users. Here a split has to be
significant: a first pass finds the features that matter, and only those get a finer second pass.
Early stopping on a fifth of the users is too erratic for signals this faint.
"""

from dataclasses import dataclass

import lightgbm as lgb
import numpy as np

from adlift.arrays import Floats, Integers
from adlift.encoding import Encoded
from adlift.learners.boosting import PARAMETERS
from adlift.learners.interface import Sample
from adlift.learners.linear import dispersion

MOST_ROUNDS = 150
# Gains of a split, as chi-squared statistics: to show that a feature matters, and to be made then.
TELLING_GAIN, LEAST_GAIN = 10.0, 2.0
SCREEN = {"num_leaves": 4, "learning_rate": 0.3}
ADDITIVE = {"num_leaves": 2, "learning_rate": 0.3}
INTERACTING = {"num_leaves": 4, "learning_rate": 0.15}


@dataclass(frozen=True)
class SmallTrees:
    mean: float
    columns: Integers
    stages: list[lgb.Booster]

    def predict(self, features: Encoded) -> Floats:
        matrix = _matrix(features, self.columns)
        score = np.full(len(features), self.mean)
        for trees in self.stages:
            score += np.asarray(trees.predict(matrix, raw_score=True, num_threads=1))
        return score


def fit_small_trees(sample: Sample, additive_first: bool) -> SmallTrees:
    mean = float(sample.family.link(np.asarray(np.average(sample.target, weights=sample.weight))))
    flat = SmallTrees(mean, np.arange(len(sample.features.codes) + len(sample.features.ranks)), [])
    (screen,) = _boost(sample, flat, TELLING_GAIN, SCREEN).stages
    model = SmallTrees(mean, np.flatnonzero(screen.feature_importance()), [])
    if len(model.columns) == 0:
        return model
    if additive_first:
        model = _boost(sample, model, LEAST_GAIN, ADDITIVE)
    return _boost(sample, model, LEAST_GAIN, INTERACTING)


def _boost(
    sample: Sample, model: SmallTrees, least_gain: float, shape: dict[str, float]
) -> SmallTrees:
    """The model with one more stage of trees."""
    score = model.predict(sample.features)
    rows = lgb.Dataset(
        _matrix(sample.features, model.columns),
        sample.target,
        weight=sample.weight,
        init_score=score,
        categorical_feature=np.flatnonzero(model.columns < len(sample.features.codes)).tolist(),
    )
    parameters = {
        **PARAMETERS,
        "objective": sample.family.objective,
        "min_gain_to_split": least_gain * dispersion(sample, score),
        "max_cat_to_onehot": 64,
        # From a flat start, Newton's step for a rare outcome would overshoot.
        "max_delta_step": 2,
        "seed": sample.seed,
        **shape,
    }
    trees = lgb.train(parameters, rows, MOST_ROUNDS)
    return SmallTrees(model.mean, model.columns, [*model.stages, trees])


def _matrix(features: Encoded, columns: Integers) -> Floats:
    return features.tree_matrix()[:, columns]
