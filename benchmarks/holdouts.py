"""Holdouts of table studies beside CUPED and DoubleML, and test plans beside simulated tests.

python -m benchmarks.holdouts [--seeds 100] [--users 4000] [--iivm]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.measure import print_header, print_row
from harness.batches import results_of
from harness.project import Project, Variables

FEATURES, SHARE = ["past", "age", "other"], 0.2


def campaign(users: int, seed: int, lift: float) -> pd.DataFrame:
    """Nothing is hidden: the features hold all that aims the ad."""
    rng = np.random.default_rng([seed, 61])
    past, age, other = rng.standard_normal((3, users))
    is_held_out = rng.random(users) < SHARE
    exposed = (rng.random(users) < expit(past - 0.5 * age)) & ~is_held_out
    rate = np.exp(0.7 * past + 0.3 * age)
    return pd.DataFrame(
        {"user_id": np.arange(users), "past": past, "age": age, "other": other}
        | {"held_out": is_held_out, "exposed": exposed, "effect": lift * rate}
        | {"orders": rng.poisson(rate * (1 + lift * exposed))}
    )


def cuped_error(users: pd.DataFrame) -> float:
    """Of the effect on the exposed, with all the features as linear covariates."""
    is_open, covariates = ~users["held_out"], users[FEATURES].assign(one=1).to_numpy(float)
    left = users["orders"] - users["exposed"] * users["effect"][users["exposed"]].mean()
    left -= covariates @ np.linalg.lstsq(covariates, left)[0]
    error = np.hypot(left[is_open].sem(), left[~is_open].sem())
    return float(error / users["exposed"][is_open].mean())


def iivm(users: pd.DataFrame) -> tuple[float, float]:
    import doubleml
    from lightgbm import LGBMClassifier, LGBMRegressor
    from sklearn.dummy import DummyClassifier

    trees = {"num_leaves": 4, "min_child_samples": 50, "n_jobs": 1, "verbose": -1}
    data = doubleml.DoubleMLData.from_arrays(
        users[FEATURES].to_numpy(), users["orders"], users["exposed"] * 1, ~users["held_out"] * 1
    )
    learners = LGBMRegressor(**trees), DummyClassifier(), LGBMClassifier(**trees)  # type: ignore[arg-type]
    groups = {"always_takers": False, "never_takers": True}
    fitted = doubleml.DoubleMLIIVM(data, *learners, subgroups=groups).fit()
    return float(fitted.coef[0]), float(fitted.se[0])


def run(project: Project, tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    common: Variables = {"user_id": "user_id", "exposure": "exposed", "outcomes": "orders"}
    common |= {"features": FEATURES, "holdout": "held_out", "holdout_share": SHARE}
    studies = [
        common | {"name": name, "table": project.save(name, table)}
        for name, table in tables.items()
    ]
    results = results_of(project, studies, ["lift", "checks", "test_plan"])
    return {name: rows.set_index("study") for name, rows in results.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--users", type=int, default=4000)
    parser.add_argument("--iivm", action="store_true", help="needs DoubleML")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        plans = run(project, {"pilot": campaign(given.users, 0, 0.1)})["test_plan"]
        planned = plans.query("holdout_share == @SHARE")["detectable_lift"].item()
        tables = {str(n): campaign(given.users, n, planned) for n in range(1, given.seeds + 1)}
        results = run(project, tables)

    lift = results["lift"].loc[[*tables]]
    truth = [table["effect"][table["exposed"]].mean() for table in tables.values()]
    errors = (lift["difference_high"] - lift["difference"]) / 1.96
    agreement = results["checks"].query("check_name == 'holdout_agrees'")["status"]
    figures = {
        "planned lift": planned,
        "withheld": lift["difference"].isna().mean(),
        "detected": (lift["difference_low"] > 0).mean(),
        "intervals that hold": ((lift["difference"] - truth).abs() < 1.96 * errors).mean(),
        "holdout_agrees objects": agreement.isin(["warn", "fail"]).mean(),
        "standard error over CUPED's": (errors / [*map(cuped_error, tables.values())]).mean(),
    }
    if given.iivm:
        theirs, their_errors = np.array([*map(iivm, tables.values())]).T
        gaps = (lift["difference"] - theirs) / their_errors
        figures["mean gap to IIVM, in its errors"] = gaps.mean()
        figures["largest such gap"] = gaps.abs().max()
        figures["standard error over IIVM's"] = (errors / their_errors).mean()
    print_header("figure", "value")
    for name, value in figures.items():
        print_row(name, f"{value:.3f}")


if __name__ == "__main__":
    main()
