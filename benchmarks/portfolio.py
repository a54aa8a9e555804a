"""Portfolios and their holdouts against a known truth, through real dbt runs.

python -m benchmarks.portfolio store [--seeds 10] [--first-seed 100] [--users N] [--jobs 2]
python -m benchmarks.portfolio grocery --baskets BASKETS.parquet [--seeds 10]

Any world with a portfolio can stand for `store`.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from adlift.simulation import write
from benchmarks.measure import print_header, print_row
from harness.project import Project, Variables

MAILING_DAYS = pd.date_range("2017-05-01", periods=6, freq="MS")


def judged(project: Project, variables: Variables, truth: Variables, seed: int) -> pd.DataFrame:
    project.dbt("run", variables=variables)
    rows = project.query("""
        select lift.*, estimates.incremental as observational, checks.status as agreement
        from adlift_lift as lift
        left join (from adlift_estimates where estimator = 'doubly_robust') as estimates
            using (study, arm, outcome, metric)
        left join (from adlift_checks where check_name = 'holdout_agrees') as checks
            using (study, arm, outcome, metric)
    """)
    alone = [name for name in truth if name not in set(rows["arm"])]
    # Effects that multiply do not quite add up, but those of rare placements hardly meet.
    pooled = {each: sum(truth[name][each] for name in alone) for each in rows["metric"]}
    rows["truth"] = [truth.get(row.arm, pooled)[row.metric] for row in rows.itertuples()]
    rows["se"] = (rows["incremental_high"] - rows["incremental_low"]) / 3.92
    for row in rows.itertuples():
        figures = f"{row.truth:.0f} {row.incremental:.0f} {row.se:.0f} {row.verdict} {row.reason}"
        print(seed, row.arm, row.metric, figures[:160], file=sys.stderr, flush=True)
    for row in project.table("response", metric="conversions").itertuples():
        interval = f"{row.amplifier_low:.2f} {row.amplifier:.2f} {row.amplifier_high:.2f}"
        print(seed, row.arm, row.axis, row.bin_from, interval, file=sys.stderr, flush=True)
    return rows.assign(seed=seed)


def simulated(world: str, users: int | None, seed: int) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        written = write(world, folder, users, seed)
        return judged(Project(Path(folder)), written.variables, written.truth, seed)


def grocery(path: Path, seed: int) -> pd.DataFrame:
    """Six monthly mailings that do nothing, aimed at those who have spent most so far."""
    rng, baskets, sends = np.random.default_rng(seed), pd.read_parquet(path), []
    for day in MAILING_DAYS:
        spent = baskets["value"].where(baskets["event_at"] < day, 0).groupby(baskets["user_id"])
        rank = spent.sum().rank(pct=True)
        sent = rank.index[rng.random(len(rank)) < 0.1 + 0.6 * rank]
        sends.append(pd.DataFrame({"user_id": sent, "event_at": day, "placement": f"{day:%B}"}))
    study = {"name": "mailings", "kind": "portfolio", "outcomes": "purchase", "window_days": 28}
    study |= {"start": str(MAILING_DAYS[0].date()), "end": str(MAILING_DAYS[-1].date())}
    with tempfile.TemporaryDirectory() as folder:
        project, logged = Project(Path(folder)), {"path": str(path.resolve())}
        variables = {
            "adlift_studies": [study],
            "adlift_impressions": project.save("mailings", pd.concat(sends)),
            **dict.fromkeys(["adlift_activity", "adlift_outcomes"], logged),
        }
        return judged(project, variables, {}, seed)


def summarise(runs: pd.DataFrame) -> None:
    print_header(
        *("placement", "metric", "published", "truth", "mean error", "spread", "standard error"),
        *("intervals that hold", "last touch", "observational", "holdout objects", "decisions"),
    )
    runs = runs.assign(error=runs["incremental"] - runs["truth"])
    runs["holds"] = runs["truth"].between(runs["incremental_low"], runs["incremental_high"])
    for (metric, arm), rows in runs.groupby(["metric", "arm"]):
        error = rows["error"].dropna()
        print_row(
            *(arm, metric, f"{len(error)} of {len(rows)}", f"{rows['truth'].mean():,.0f}"),
            f"{error.mean():+,.0f} ± {error.sem():,.0f}",
            *(f"{each:,.0f}" for each in (error.std(), rows["se"].mean(), rows["holds"].sum())),
            *(f"{rows[name].mean():,.0f}" for name in ("last_touch", "observational")),
            str(rows["agreement"].isin(["warn", "fail"]).sum()),
            ", ".join(f"{n} {name}" for name, n in rows["decision"].value_counts().items()),
        )
    shown = runs.dropna(subset="error")
    print(f"\n{shown['holds'].sum()} of {len(shown)} intervals hold; {len(runs)} rows in all.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("world")
    parser.add_argument("--baskets", type=Path)
    parser.add_argument("--users", type=int)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    if (given.world == "grocery") != bool(given.baskets):
        parser.error("--baskets goes with grocery")
    run = (
        partial(grocery, given.baskets)
        if given.baskets
        else partial(simulated, given.world, given.users)
    )
    with ProcessPoolExecutor(given.jobs) as pool:
        seeds = range(given.first_seed, given.first_seed + given.seeds)
        summarise(pd.concat(pool.map(run, seeds)))


if __name__ == "__main__":
    main()
