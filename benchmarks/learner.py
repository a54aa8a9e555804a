"""The default learner's bias where confounding is hard to learn, and what its constants earn.

python -m benchmarks.learner [--seeds 8] [--with linear.UNDERSMOOTHING=1 pairs.SURFACES=0 ...]

These worlds know each user's true chances. Averaging the estimate over them, instead of over the
users' luck, measures a bias to a few tenths of a percent in a few seeds.
"""

import argparse
import ast
from unittest.mock import patch

import numpy as np
import pandas as pd
import pyarrow as pa
from threadpoolctl import threadpool_limits

from adlift.crossfit import CrossFit, Training
from adlift.families import BINARY
from adlift.learners import LEARNERS
from adlift.simulation import simulate
from adlift.steadying import MOST_REPEATS, Noise, outcome_noise, propensity_noise, steadied_fit
from benchmarks.measure import print_header, print_row

WORLDS = ["interactions", "many_levels", "sparse_features"]


def _units(users: pd.DataFrame, features: list[str], seed: int) -> pa.Table:
    ids = np.random.default_rng(seed).integers(0, 2**62, len(users))
    numbers = users[features].select_dtypes(["number", "bool"])
    labels = users[features].drop(columns=list(numbers))
    return pa.table(
        {
            "unit_id": ids,
            "cluster_id": ids,
            "numbers": pa.array(list(numbers.to_numpy(float)), pa.list_(pa.float64())),
            "labels": pa.array(labels.to_numpy().tolist(), pa.list_(pa.string())),
            "training_rate": np.ones(len(users)),
        }
    )


def expected_error(world: str, seed: int) -> tuple[float, float]:
    """The amplifier's bias and standard error, given the two fitted models."""
    simulated = simulate(world, seed=seed)
    users, truth = simulated.tables["users"], simulated.tables["true_chances"]
    units = _units(users, simulated.studies[0]["features"], seed)

    def fitted(target: pd.Series, among: pd.Series, noise: Noise, most_repeats: int) -> CrossFit:
        rows = units.append_column("target", pa.array(target, pa.bool_()).cast(pa.float64()))
        training = Training(rows.filter(pa.array(among)), BINARY)
        return steadied_fit(training, LEARNERS["lightgbm"], 0, noise, most_repeats)[0]

    exposure = fitted(users.exposed, users.exposed.notna(), propensity_noise, MOST_REPEATS)
    propensity = exposure.predict(units)
    units = units.append_column("own_chance", pa.array(1 - propensity))
    outcome = fitted(users.converted, ~users.exposed, outcome_noise, len(exposure.repeats))
    prediction = outcome.predict(units)
    odds, missed = propensity / (1 - propensity), truth.baseline - prediction
    exposed, controls = truth.propensity, (1 - truth.propensity) * odds
    true_rate = np.average(truth.baseline, weights=exposed)
    control_rate = np.average(prediction, weights=exposed) + np.average(missed, weights=controls)
    noise = truth.baseline * (1 - truth.baseline) + missed**2
    variance = noise @ (exposed / exposed.sum() ** 2 + controls * odds / controls.sum() ** 2)
    return true_rate / control_rate - 1, np.sqrt(variance) / true_rate


def _print(world: str, change: str, seeds: range) -> None:
    errors = pd.DataFrame([expected_error(world, seed) for seed in seeds], columns=["bias", "se"])
    bias = f"{errors.bias.mean():+.1%} ± {errors.bias.sem():.1%}"
    print_row(world, change, bias, f"{errors.se.mean():.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", nargs="+", choices=WORLDS, default=WORLDS)
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--first-seed", type=int, default=900)
    parser.add_argument("--with", dest="changes", nargs="+", default=[], help="each in turn")
    given = parser.parse_args()
    # As in a run: threads within BLAS would fight the folds for the cores.
    threadpool_limits(1, "blas")
    seeds = range(given.first_seed, given.first_seed + given.seeds)
    print_header("world", "with", "bias", "standard error of one run")
    for world in given.worlds:
        _print(world, "", seeds)
        for change in given.changes:
            constant, value = change.split("=", 1)
            with patch(f"adlift.learners.{constant}", ast.literal_eval(value)):
                _print(world, change, seeds)


if __name__ == "__main__":
    main()
