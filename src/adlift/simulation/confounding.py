"""Tables of users in which the ad does nothing, and the confounding is hard to learn.

The seed draws the users. How their features drive exposure and conversion is the same for every
seed, so that repeated runs sample one population.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from adlift.arrays import Floats
from adlift.simulation.calibration import intercept_for, selection_bias
from adlift.simulation.world import World, table_study

EXPOSED_SHARE = 0.30
CONVERSION_RATE = 0.05


def interactions(count: int, seed: int) -> World:
    """Features confound in pairs, so a model that adds up single features misses most of it."""
    rng = np.random.default_rng([seed, 5])
    x = rng.standard_normal((10, count))
    mobile = rng.random(count) < 0.5
    product = np.tanh(x[0] * x[1])
    by_device = np.where(mobile, 1, -1) * np.tanh(x[2])
    corner = (x[3] > 0.3) & (x[4] > 0.3)
    interest = 0.9 * product + 0.8 * by_device + corner
    targeting, conversion = interest + 0.3 * x[5], interest + 0.3 * x[6]
    features = pd.DataFrame(x.T).add_prefix("score_").assign(mobile=mobile)
    return _no_effect("interactions", rng, features, targeting, conversion)


def sparse_features(count: int, seed: int) -> World:
    """200 counts that are mostly zero. Eighty of them confound, each too weakly to stand out."""
    rng, population = np.random.default_rng([seed, 6]), np.random.default_rng(6)
    rates = np.exp(population.uniform(np.log(0.01), np.log(0.15), 200))
    effects = population.permutation(np.append(population.uniform(0.15, 0.55, 80), np.zeros(120)))
    visits = rng.poisson(rates, (count, len(rates))).astype("int32")
    interest = (visits > 0) @ effects
    features = pd.DataFrame(visits).add_prefix("visits_")
    return _no_effect("sparse_features", rng, features, interest, interest)


def many_levels(count: int, seed: int) -> World:
    """Labels with hundreds of levels, a few large and most small, that each confound."""
    rng, population = np.random.default_rng([seed, 7]), np.random.default_rng(7)
    features = pd.DataFrame({"age": rng.integers(18, 80, count, dtype="int32")})
    interest = 0.01 * (50 - features.age.to_numpy())
    for name, levels in {"city": 600, "publisher": 300, "device_model": 150}.items():
        sizes = 1 / np.arange(1, levels + 1)
        level = rng.choice(levels, count, p=sizes / sizes.sum())
        features[name] = np.char.add(f"{name}_", population.permutation(levels).astype(str))[level]
        interest += population.normal(0, 0.45, levels)[level]
    return _no_effect("many_levels", rng, features, interest, interest)


def _no_effect(
    name: str,
    rng: np.random.Generator,
    features: pd.DataFrame,
    targeting: Floats,
    conversion: Floats,
) -> World:
    count = len(features)
    propensity = expit(targeting + intercept_for(targeting, EXPOSED_SHARE))
    baseline = expit(conversion + intercept_for(conversion, CONVERSION_RATE))
    users = features.assign(
        exposed=rng.random(count) < propensity, converted=rng.random(count) < baseline
    )
    users.insert(0, "user_id", np.arange(count))
    truth = {"amplifier": 1.0, "naive_amplifier": selection_bias(propensity, baseline)}
    true_chances = pd.DataFrame({"propensity": propensity, "baseline": baseline})
    tables = {"users": users, "true_chances": true_chances}
    return World([tables], truth, [table_study(name, list(features))])
