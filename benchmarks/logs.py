"""Accuracy and scale of log studies, through real dbt runs.

python -m benchmarks.logs accuracy [--worlds page_log ...] [--seeds 5] [--users N]
python -m benchmarks.logs scale [--users N] [--copies 1 10] [--bot-events N]
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from adlift.simulation import write
from benchmarks.project import Project, Variables

WORLDS = ["ad_log", "page_log", "off_site_log", "mixed_log", "audience_log"]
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
    columns = ["world", "seed", "study", "outcome", "truth", "amplifier", "error"]
    print(rows[[*columns, "log_amplifier_se", "verdict"]].to_string(header=False), flush=True)
    return rows


def accuracy(worlds: list[str], users: int | None, seeds: int) -> pd.DataFrame:
    runs = pd.concat(errors(world, users, seed) for world in worlds for seed in range(seeds))
    runs["covers"] = runs["truth"].between(runs["amplifier_low"], runs["amplifier_high"])
    runs["fails"] = runs["verdict"] == "fail"
    return runs.groupby(["world", "study", "outcome"]).agg(
        mean_error=("error", "mean"),
        spread=("error", "std"),
        standard_error=("log_amplifier_se", "mean"),
        covers=("covers", "sum"),
        fails=("fails", "sum"),
    )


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


def scale(users: int | None, copies: int, bot_events: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        variables = write("ad_log", folder / "once", users).variables
        variables = enlarged(variables, folder, copies, bot_events)
        started = time.perf_counter()
        process = Project(folder).start("run", "--quiet", variables=variables)
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(output)
    return {
        "copies": copies,
        "seconds": time.perf_counter() - started,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "peak_gb": usage.ru_maxrss / 1024**2,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["accuracy", "scale"])
    parser.add_argument("--worlds", nargs="+", default=WORLDS)
    parser.add_argument("--users", type=int)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--bot-events", type=int, default=0)
    given = parser.parse_args()
    if given.measure == "accuracy":
        table = accuracy(given.worlds, given.users, given.seeds)
    else:
        table = pd.DataFrame(scale(given.users, n, given.bot_events) for n in given.copies)
    print(table.round(3).to_string())


if __name__ == "__main__":
    main()
