"""Click studies against their known truth: the free-rider shares, and each user's TCVR."""

import argparse
import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from adlift.simulation import write
from benchmarks.measure import apart, measure, print_header, print_row
from harness.batches import results_of
from harness.project import Project


def table_strata(seeds: range, users: int, folder: Path) -> pd.DataFrame:
    written = [write("clicks", folder / str(seed), users, seed) for seed in seeds]
    studies = [
        {**each.variables["adlift_studies"][0], "name": str(seed), "user_scores": False}
        for seed, each in zip(seeds, written, strict=True)
    ]
    strata = results_of(Project(folder), studies, ["click_strata"])["click_strata"]
    shares = {app: truth["free_rider_share"] for app, truth in written[0].truth.items()}
    return strata.assign(truth=strata["item"].map(shares))


def log_strata(seeds: range, users: int, folder: Path) -> pd.DataFrame:
    project, runs = Project(folder), []
    for seed in seeds:
        written = write("click_log", folder / "world", users, seed)
        written.variables["adlift_studies"][0]["user_scores"] = False
        project.dbt("run", variables=written.variables)
        truth = written.truth["clicks"]["banner"]["free_rider_share"]
        runs.append(project.table("click_strata").assign(truth=truth))
    return pd.concat(runs)


def print_groups(strata: pd.DataFrame) -> None:
    print_header(
        "item", "truth", "mean estimate", "spread", "standard error", "intervals that hold"
    )
    for item, rows in strata.dropna(subset="free_rider_share").groupby("item"):
        error = rows.free_rider_share - rows.truth
        low, high = rows.free_rider_share_low, rows.free_rider_share_high
        print_row(
            str(item),
            f"{rows.truth.mean():.3f}",
            f"{rows.free_rider_share.mean():.3f} ± {error.sem():.3f}",
            f"{error.std():.3f}",
            f"{(high - low).mean() / 3.92:.3f}",
            f"{rows.truth.between(low, high).sum()} of {len(rows)}",
        )


def score_error(project: Project, world: Path) -> list[str]:
    errors = project.query(f"""
        select sqrt(avg(power(scores.tcvr - truth.tcvr, 2))), corr(scores.tcvr, truth.tcvr)
        from adlift_user_scores as scores
        inner join '{world / "true_scores.parquet"}' as truth
            on scores.user_id = cast(truth.user_id as text)
    """)
    return _error_cells(*errors.iloc[0])


def print_scores(users: int, seed: int, peer_python: Path | None, folder: Path) -> None:
    world = folder / "world"
    (study,) = apart(write, "clicks", world, users, seed).variables["adlift_studies"]
    print_header("learner", "RMSE", "correlation", "time", "memory")
    for learner in ("lightgbm", "gci"):
        project = Project(folder)
        variables = {"adlift_studies": [{**study, "learner": learner}]}
        cost = measure(partial(project.start, "run", variables=variables))
        print_row(f"adlift, `{learner}`", *apart(score_error, project, world), *cost.cells())
    if peer_python:
        command = [peer_python, Path(__file__).with_name("click_peers.py"), world]
        for line in subprocess.check_output(command, text=True).splitlines():
            peer = json.loads(line)
            errors = _error_cells(peer["rmse"], peer["correlation"])
            print_row(peer["learner"], *errors, f"{peer['seconds']:.1f} s", "")


def _error_cells(rmse: float, correlation: float) -> list[str]:
    return [f"{rmse:.4f}", f"{correlation:.3f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["groups", "log-groups", "scores"])
    parser.add_argument("--users", type=int, default=1_500_000)
    parser.add_argument("--seeds", type=int, default=10, help="how many, for the groups")
    parser.add_argument("--seed", type=int, default=0, help="which, for the scores")
    parser.add_argument("--peer-python", type=Path, help="a Python that has EconML and CausalML")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.part == "scores":
            print_scores(arguments.users, arguments.seed, arguments.peer_python, Path(scratch))
        else:
            strata_of = table_strata if arguments.part == "groups" else log_strata
            print_groups(strata_of(range(arguments.seeds), arguments.users, Path(scratch)))
