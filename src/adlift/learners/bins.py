"""Features as LightGBM holds them. Binning takes longer than growing the trees, so all folds and
repeats share it. It sees no target."""

from functools import cached_property
from threading import Lock

import lightgbm as lgb
import numpy as np

from adlift.arrays import Floats, Integers
from adlift.encoding import Encoded

PARAMETERS = {
    "max_bin": 63,
    "bin_construct_sample_cnt": 5_000,
    # Folds are fitted side by side instead, which also makes results repeatable.
    "num_threads": 1,
    "verbose": -1,
}


class Bins:
    """Made when the first fold asks, since not every learner does."""

    def __init__(self, features: Encoded) -> None:
        self._features, self._lock = features, Lock()

    def dataset(self, rows: Integers, target: Floats, weight: Floats, start: Floats) -> lgb.Dataset:
        """`rows` are in rising order."""
        with self._lock:
            whole = self._whole
        own = whole.subset(rows.tolist()).construct()
        return own.set_label(target).set_weight(weight).set_init_score(start)

    @cached_property
    def _whole(self) -> lgb.Dataset:
        return lgb.Dataset(
            self._features.tree_matrix(),
            np.zeros(len(self._features)),
            categorical_feature=list(range(len(self._features.codes))),
            # Sparse columns are slow to take subsets of.
            params=PARAMETERS | {"is_enable_sparse": False},
        ).construct()
