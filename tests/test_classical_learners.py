"""The scikit-learn learners, on each family of target."""

import pickle

import numpy as np
import pytest

from adlift.encoding import Encoded
from adlift.families import BINARY, COUNT, NUMERIC
from adlift.learners import LEARNERS
from adlift.learners.bins import Bins
from adlift.learners.interface import Sample

NAMES = ["logistic", "lasso", "pca", "random_forest"]


def sample(family, units):
    """A target that follows one number and one label, and its true score."""
    rng = np.random.default_rng(units)
    numbers, codes = rng.standard_normal((3, units)), rng.integers(0, 4, (1, units))
    score = 0.8 * numbers[0] + 0.6 * (codes[0] == 2) - 1
    mean = family.mean(score)
    target = {
        "binary": lambda: rng.random(units) < mean,
        "count": lambda: rng.poisson(mean),
        "numeric": lambda: mean + rng.standard_normal(units),
    }[family.name]()
    features = Encoded(numbers.astype(np.float32), numbers.astype(np.float32), codes, (4,))
    is_validation = np.arange(units) % 5 == 0
    rows = features, Bins(features), np.arange(units), target.astype(float), np.ones(units)
    return Sample(*rows, family, is_validation, 0), score


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("family", [BINARY, COUNT, NUMERIC], ids=lambda family: family.name)
def test_learners_recover_the_score_and_survive_storage(name, family):
    given, score = sample(family, 4000)
    predicted = pickle.loads(pickle.dumps(LEARNERS[name](given))).predict(given.features)
    assert np.sqrt(np.mean((predicted - score) ** 2)) < 0.45 * score.std()
    assert family.mean(predicted).mean() == pytest.approx(given.target.mean(), rel=0.03)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("family", [BINARY, COUNT], ids=lambda family: family.name)
def test_a_single_event_gives_finite_scores(name, family):
    given, _ = sample(family, 12)
    given.target[:] = np.arange(12) == 0
    assert np.isfinite(LEARNERS[name](given).predict(given.features)).all()
