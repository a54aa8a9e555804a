"""Accuracy and scale of log studies, through real dbt runs.

python -m benchmarks.logs accuracy [--worlds page_log ...] [--seeds 10] [--users N]
python -m benchmarks.logs scale [--users N] [--copies 1 10] [--bot-events N]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from adlift.simulation import write
from benchmarks.measure import apart, measure, print_header, print_row
from harness.project import Project, Variables

WORLDS = ["ad_log", "page_log", "off_site_log", "mixed_log", "audience_log"]
SCALE_SEED = 11
# What the bot writes to each log, and how often for each of its page views.
BOT = {
    "adlift_activity": ("'news' as category", 1),
    "adlift_outcomes": ("'purchase' as outcome, 1 as value", 0.1),
}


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


def enlarged(variables: Variables, folder: Path, copies: int, bot_events: int) -> Variables:
    """The same logs, repeated under new ids, and a bot that never stops browsing and buying."""
    inputs: Variables = {}
    for name in sorted(variables.keys() - {"adlift_studies"}):
        rows = f"""
            select * exclude (copy) replace (user_id * {copies} + copy as user_id)
            from '{variables[name]["path"]}', range({copies}) as copies (copy)
        """
        if name in BOT:
            column, count = BOT[name][0], int(BOT[name][1] * bot_events)
            rows += f"""
                union all by name
                select -1 as user_id, {column},
                    timestamp '2026-02-15' + to_seconds(i * 41 * 86400 / {count}) as event_at
                from range({count}) as events (i)
            """
        inputs[name] = {"path": str(folder / f"{name}.parquet")}
        duckdb.execute(f"copy ({rows}) to $path", inputs[name])
    # Left to the default, the bot would be dropped as a placeholder and cost nothing.
    return variables | inputs | {"adlift_thresholds": {"dominant_id": {"warn": 1}}}


def scale(users: int | None, copies: int, bot_events: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        variables = apart(write, "ad_log", folder / "once", users, SCALE_SEED).variables
        variables = apart(enlarged, variables, folder, copies, bot_events)
        cost = measure(lambda: Project(folder).start("run", variables=variables))
    print_row(str(copies), f"{bot_events:,}", *cost.cells())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["accuracy", "scale"])
    parser.add_argument("--worlds", nargs="+", default=WORLDS)
    parser.add_argument("--users", type=int)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--bot-events", type=int, default=0)
    given = parser.parse_args()
    if given.measure == "accuracy":
        accuracy(given.worlds, given.users, given.seeds)
    else:
        print_header("copies", "the bot's page views", "time", "memory")
        for copies in given.copies:
            scale(given.users, copies, given.bot_events)


if __name__ == "__main__":
    main()
