"""The default learner: LightGBM, boosted from the linear base.

Early-stopped trees alone shrink too much on small data, and what they miss stays in the estimate
as confounding. From the base, they only have to find what is not additive.
"""

from dataclasses import dataclass

import lightgbm as lgb
import numpy as np

from adlift.arrays import Flags, Floats
from adlift.encoding import Encoded
from adlift.learners.interface import Sample
from adlift.learners.linear import Linear, fit_linear

MOST_ROUNDS = 400
PATIENCE = 10
PARAMETERS = {
    "learning_rate": 0.2,
    "num_leaves": 6,
    "lambda_l2": 10,
    "max_bin": 63,
    "bin_construct_sample_cnt": 5_000,
    # Folds are fitted side by side instead, which also makes results repeatable.
    "num_threads": 1,
    "force_row_wise": True,
    "deterministic": True,
    "verbose": -1,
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
    matrix = sample.features.tree_matrix()
    parameters = {**PARAMETERS, "objective": sample.family.objective, "seed": sample.seed}

    def dataset(units: Flags, reference: lgb.Dataset | None = None) -> lgb.Dataset:
        return lgb.Dataset(
            matrix[units],
            sample.target[units],
            reference=reference,
            weight=sample.weight[units] / sample.design_effect,
            init_score=score[units],
            categorical_feature=list(range(len(sample.features.codes))),
        )

    training = dataset(~held_back)
    trees = lgb.train(
        parameters,
        training,
        MOST_ROUNDS,
        keep_training_booster=True,
        valid_sets=[dataset(held_back, training)],
        callbacks=[lgb.early_stopping(PATIENCE, verbose=False)],
    )
    # More is left to find than early stopping shows, so the rounds past the best one are kept.
    return Boosted(base, lgb.Booster(model_str=trees.model_to_string(num_iteration=-1)))
