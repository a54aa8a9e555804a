"""Per-user effects from EconML's and CausalML's T- and DR-learners, for `benchmarks.clicks`.

CausalML cannot share an environment with dbt, so this script imports nothing of adlift. It prints
one JSON line a learner. Each peer is fitted on every row, which gives it half as much data again
as an out-of-fold score has.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from causalml.inference.meta import BaseDRLearner, BaseTClassifier
from econml.dr import DRLearner
from econml.metalearners import TLearner
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.model_selection import cross_val_predict

SETTINGS: dict[str, dict[str, Any]] = {
    "default": {},
    "small trees": {"num_leaves": 4, "min_child_samples": 300, "max_bin": 63},
}


class Problem(NamedTuple):
    features: Any
    exposed: Any
    converted: Any
    settings: dict[str, Any]

    def regressor(self) -> LGBMRegressor:
        return LGBMRegressor(verbose=-1, random_state=0, **self.settings)

    def classifier(self) -> LGBMClassifier:
        return LGBMClassifier(verbose=-1, random_state=0, **self.settings)


def econml_t(problem: Problem) -> Any:
    learner = TLearner(models=problem.regressor())
    learner.fit(problem.converted, problem.exposed, X=problem.features)
    return learner.effect(problem.features)


def econml_dr(problem: Problem) -> Any:
    learner = DRLearner(
        model_propensity=problem.classifier(),
        model_regression=problem.regressor(),
        model_final=problem.regressor(),
        random_state=0,
    )
    learner.fit(problem.converted, problem.exposed, X=problem.features)
    return learner.effect(problem.features)


def causalml_t(problem: Problem) -> Any:
    learner = BaseTClassifier(learner=problem.classifier())
    return learner.fit_predict(problem.features, treatment=problem.exposed, y=problem.converted)


def causalml_dr(problem: Problem) -> Any:
    # Its own propensity model is linear; this gives it the same LightGBM as the other peers.
    propensity = cross_val_predict(
        problem.classifier(), problem.features, problem.exposed, cv=3, method="predict_proba"
    )[:, 1]
    learner = BaseDRLearner(learner=problem.regressor())
    learner.fit(
        problem.features, treatment=problem.exposed, y=problem.converted, p=propensity, seed=0
    )
    return learner.predict(problem.features)


PEERS: dict[str, Callable[[Problem], Any]] = {
    "EconML T": econml_t,
    "EconML DR": econml_dr,
    "CausalML T": causalml_t,
    "CausalML DR": causalml_dr,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("world", type=Path, help="a folder that holds the clicks world")
    folder = parser.parse_args().world
    (study,) = json.loads((folder / "vars.json").read_text())["adlift_studies"]
    users = pd.read_parquet(folder / "users.parquet")
    truth = pd.read_parquet(folder / "true_scores.parquet").tcvr.to_numpy()
    features = pd.get_dummies(users[[*study["features"], study["item"]]]).to_numpy("float32")
    exposed, converted = users.exposed.to_numpy(int), users.converted.to_numpy(int)
    for label, settings in SETTINGS.items():
        for name, peer in PEERS.items():
            started = time.perf_counter()
            scores = np.ravel(peer(Problem(features, exposed, converted, settings)))
            row = {
                "learner": f"{name}, {label}",
                "rmse": np.sqrt(np.mean((scores - truth) ** 2)),
                "correlation": np.corrcoef(scores, truth)[0, 1],
                "seconds": time.perf_counter() - started,
            }
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
