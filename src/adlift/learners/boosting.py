"""The default learner: LightGBM, boosted from the linear base.

Early-stopped trees alone shrink too much on small data, and what they miss stays in the estimate
as confounding. From the base, they only have to find what is not additive.
"""

from dataclasses import dataclass

import lightgbm as lgb
import numpy as np

from adlift.arrays import Flags, Floats
from adlift.encoding import Encoded
from adlift.learners import bins
from adlift.learners.interface import Sample
from adlift.learners.linear import Linear, fit_linear

MOST_ROUNDS = 400
PATIENCE = 10
PARAMETERS = bins.PARAMETERS | {
    "learning_rate": 0.2,
    "num_leaves": 6,
    "lambda_l2": 10,
    "force_row_wise": True,
    "deterministic": True,
}


@dataclass(frozen=True)
class Boosted:
    base: Linear
    trees: lgb.Booster

    def predict(self, features: Encoded) -> Floats:
        rest = self.trees.predict(features.tree_matrix(), raw_score=True, num_threads=1)
        score: Floats = self.base.predict(features) + np.asarray(rest)
        return score


def fit_boosted(sample: Sample) -> Boosted | Linear:
    base, score = fit_linear(sample)
    held_back = sample.is_validation
    if held_back.all() or not held_back.any() or np.ptp(sample.target[~held_back]) == 0:
        return base
    parameters = {**PARAMETERS, "objective": sample.family.objective, "seed": sample.seed}

    def dataset(units: Flags) -> lgb.Dataset:
        weight = sample.weight[units] / sample.design_effect
        return sample.bins.dataset(sample.rows[units], sample.target[units], weight, score[units])

    trees = lgb.train(
        parameters,
        dataset(~held_back),
        MOST_ROUNDS,
        keep_training_booster=True,
        valid_sets=[dataset(held_back)],
        callbacks=[lgb.early_stopping(PATIENCE, verbose=False)],
    )
    # More is left to find than early stopping shows, so the rounds past the best one are kept.
    return Boosted(base, lgb.Booster(model_str=trees.model_to_string(num_iteration=-1)))
