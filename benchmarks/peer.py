"""Estimate a table world's effect with DoubleML or EconML, and print the result as JSON.

Both get the small trees that were fastest and most accurate for them. EconML's doubly robust
learner estimates the population's effect, so only its time and memory compare with ours.
"""

import argparse
import json
import warnings
from pathlib import Path

import lightgbm as lgb
import numpy as np
import pandas as pd

from adlift.arrays import Floats, Integers

PEERS = {"doubleml-2": "DoubleML, 2 folds", "doubleml-5": "DoubleML, 5 folds", "econml": "EconML"}


def estimate(peer: str, folder: Path) -> dict[str, float]:
    x, exposed, converted = _read(folder)
    with warnings.catch_warnings(action="ignore"):
        if peer == "econml":
            difference, error = _econml(x, exposed, converted)
        else:
            difference, error = _doubleml(x, exposed, converted, int(peer[-1]))
    rate = float(converted[exposed == 1].mean())
    return {"exposed_rate": rate, "difference": difference, "difference_se": error}


def _read(folder: Path) -> tuple[Floats, Integers, Integers]:
    features = json.loads((folder / "vars.json").read_text())["adlift_studies"][0]["features"]
    users = pd.read_parquet(folder / "users.parquet")
    for label in users[features].select_dtypes(exclude=["number", "bool"]):
        users[label] = users[label].astype("category").cat.codes
    x = users[features].to_numpy("float32")
    return x, users.exposed.to_numpy(int), users.converted.to_numpy(int)


def _trees() -> lgb.LGBMClassifier:
    return lgb.LGBMClassifier(
        num_leaves=8, reg_lambda=10, min_child_samples=100, max_bin=63, verbose=-1
    )


# Each peer is imported only when it is timed.
def _doubleml(x: Floats, exposed: Integers, converted: Integers, folds: int) -> tuple[float, float]:
    import doubleml

    data = doubleml.DoubleMLData.from_arrays(x, converted, exposed)
    fit = doubleml.DoubleMLIRM(
        data, _trees(), _trees(), score="ATTE", n_folds=folds, trimming_threshold=1e-6
    ).fit()
    return float(fit.coef[0]), float(fit.se[0])


def _econml(x: Floats, exposed: Integers, converted: Integers) -> tuple[float, float]:
    from econml.dr import LinearDRLearner

    fit = LinearDRLearner(
        model_propensity=_trees(), model_regression=_trees(), discrete_outcome=True
    ).fit(converted, exposed, W=x)
    return float(np.ravel(fit.ate())[0]), float(np.ravel(fit.ate_inference().stderr_mean)[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    print(json.dumps(estimate(arguments.peer, arguments.folder)))
