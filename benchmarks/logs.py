"""Accuracy of log studies, through real dbt runs."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from adlift.simulation import write
from benchmarks.measure import print_header, print_row
from harness.project import Project

WORLDS = ["ad_log", "page_log", "off_site_log", "mixed_log", "audience_log"]


def errors(world: str, users: int | None, seed: int) -> pd.DataFrame:
    """Each estimate of one simulated log, beside its truth."""
    with tempfile.TemporaryDirectory() as folder:
        written, project = write(world, folder, users, seed), Project(Path(folder))
        project.dbt("run", variables=written.variables)
        rows = project.table("estimates", metric="converters", estimator="doubly_robust")
        verdicts = project.table("lift", metric="converters").set_index("study")["verdict"]
    rows["truth"] = [written.truth[row.study][row.outcome] for row in rows.itertuples()]
    rows = rows.assign(world=world, seed=seed, verdict=rows["study"].map(verdicts))
    rows["error"] = np.log(rows["amplifier"] / rows["truth"])
    columns = ["world", "seed", "study", "outcome", "error", "log_amplifier_se", "verdict"]
    print(rows[columns].to_string(header=False, index=False), file=sys.stderr)
    return rows


def accuracy(worlds: list[str], users: int | None, seeds: int) -> None:
    # With the same seed, the worlds of page views would share their users' browsing and luck.
    runs = pd.concat(
        errors(world, users, 1000 * (1 + WORLDS.index(world)) + run)
        for world in worlds
        for run in range(seeds)
    )
    print_header(
        *("world", "study, outcome", "mean error", "spread", "standard error"),
        *("intervals that hold the truth", "verdict `fail`"),
    )
    for (world, study, outcome), rows in runs.groupby(["world", "study", "outcome"]):
        covers = rows["truth"].between(rows["amplifier_low"], rows["amplifier_high"])
        print_row(
            f"`{world}`",
            f"{study}, {outcome}",
            f"{rows['error'].mean():+.1%} ± {rows['error'].sem():.1%}",
            f"{rows['error'].std():.1%}",
            f"{rows['log_amplifier_se'].mean():.1%}",
            f"{covers.sum()} of {len(rows)}",
            f"{(rows['verdict'] == 'fail').sum()}",
        )
    standardised = runs["error"] / runs["log_amplifier_se"]
    print(f"In standard errors: mean {standardised.mean():+.2f}, spread {standardised.std():.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", nargs="+", default=WORLDS)
    parser.add_argument("--users", type=int)
    parser.add_argument("--seeds", type=int, default=10)
    given = parser.parse_args()
    accuracy(given.worlds, given.users, given.seeds)


if __name__ == "__main__":
    main()
