"""Stored models predict as the fitted ones did, and can hold nothing but data."""

import pickle

import msgpack
import numpy as np
import pyarrow as pa
import pytest
from sklearn.tree import DecisionTreeRegressor

from adlift import artifacts
from adlift.crossfit import cross_fit
from adlift.families import BINARY
from adlift.learners import LEARNERS
from adlift.learners.classical import Tree

RNG = np.random.default_rng(0)
NUMBERS = RNG.normal(size=(3000, 2))
TARGET = (RNG.random(3000) < 0.2 + 0.6 * (NUMBERS.prod(axis=1) > 0)).astype(int)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_stored_model_predicts_the_same(learner):
    ids = dict.fromkeys(["unit_id", "cluster_id"], np.arange(3000))
    features = {"numbers": NUMBERS.tolist(), "labels": RNG.choice(["a", "b"], (3000, 1)).tolist()}
    units = pa.table(ids | features | {"target": TARGET, "training_rate": np.ones(3000)})
    model, _ = cross_fit(units, BINARY, LEARNERS[learner], seed=0)
    assert (artifacts.loads(artifacts.dumps(model)).predict(units) == model.predict(units)).all()


def test_a_tree_as_arrays_predicts_as_scikit_learn_does():
    fitted = DecisionTreeRegressor(min_samples_leaf=20).fit(NUMBERS, TARGET)
    assert (Tree.of(fitted.tree_).predict(NUMBERS.astype("f4")) == fitted.predict(NUMBERS)).all()


def record(module, name):
    return msgpack.packb(msgpack.ExtType(4, msgpack.packb([module, name, {}])))


@pytest.mark.parametrize(
    "artifact",
    [pickle.dumps(print), record("subprocess", "Popen"), record("adlift.crossfit", "cross_fit")],
)
def test_nothing_else_is_loaded(artifact):
    with pytest.raises(ValueError, match=r"no part of a model|extra data"):
        artifacts.loads(artifact)
