"""The bank of placements, each served or logged in its own way, through real dbt runs.

python -m benchmarks.bank shop [--placements plain ...] [--seeds 1] [--first-seed 100] [--users N]
python -m benchmarks.bank grocery BASKETS.parquet [--draws 20] [--first-seed 100]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from adlift.simulation import placements
from adlift.simulation.files import write_files
from benchmarks.measure import print_header, print_row
from harness.project import Project

METRICS = ["conversions", "value"]
UNKNOWABLE = "hidden_score"
SENT_ON = pd.Timestamp("2017-07-01")
# Each invented mailing's first and last day, and its window.
MAILINGS = {
    "big_spenders": ("2017-07-01", "2017-07-01", 28),
    "an_hour_after_a_basket": ("2017-07-01", "2017-07-28", 7),
    "coupon_at_the_till": ("2017-07-01", "2017-08-31", 14),
}


def judged(project: Project, truth: dict[str, float], **labels: object) -> pd.DataFrame:
    """The run's rows beside their truth, with the error in the interval's own standard errors."""
    rows = project.table("lift").query("metric in @METRICS").assign(**labels)
    rows["truth"] = rows["metric"].map(truth)
    rows["error"] = np.log(rows["amplifier"] / rows["truth"])
    nearer = rows["amplifier_low"].where(rows["error"] > 0, rows["amplifier_high"])
    rows["errors_out"] = 1.96 * rows["error"] / np.log(rows["amplifier"] / nearer).abs()
    for row in rows.itertuples():
        reason = row.reason if row.verdict != "pass" else ""
        figures = f"{row.error:+.3f} {row.errors_out:+.1f} {row.verdict} {reason}"
        print(row.study, *labels.values(), row.metric, figures, file=sys.stderr, flush=True)
    return rows


def shop(name: str, lift: float, users: int, seed: int) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        written = write_files(placements.build([name], lift, users, seed), project.folder)
        project.dbt("run", variables=written.variables)
        return judged(project, written.truth[name], lift=lift, seed=seed)


def mailings(baskets: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Impressions of three mailings that do nothing."""
    rng = np.random.default_rng(seed)
    spent = baskets["value"].where(baskets["event_at"] < SENT_ON, 0).groupby(baskets["user_id"])
    rank = spent.sum().rank(pct=True)
    later = baskets[baskets["event_at"] >= SENT_ON]
    dice = rng.random((2, len(later)))
    sent = {
        "big_spenders": pd.DataFrame(
            {"user_id": rank.index[rng.random(len(rank)) < 0.1 + 0.6 * rank], "event_at": SENT_ON}
        ),
        "an_hour_after_a_basket": later[dice[0] < 0.04].assign(
            event_at=lambda rows: rows["event_at"] + pd.Timedelta(hours=1)
        ),
        "coupon_at_the_till": later[(dice[1] < 0.1) & (later["value"] > 50)].assign(
            event_at=lambda rows: rows["event_at"] + pd.Timedelta(seconds=5)
        ),
    }
    return pd.concat(
        rows[["user_id", "event_at"]].assign(placement=name) for name, rows in sent.items()
    )


def grocery(path: Path, seed: int) -> pd.DataFrame:
    studies = [
        {"name": name, "kind": "uplift", "placement": name, "outcomes": ["purchase"]}
        | {"start": start, "end": end, "window_days": window}
        for name, (start, end, window) in MAILINGS.items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        project, baskets = Project(Path(folder)), {"path": str(path.resolve())}
        sent = project.save("mailings", mailings(pd.read_parquet(path), seed))
        project.run(
            studies, adlift_activity=baskets, adlift_outcomes=baskets, adlift_impressions=sent
        )
        return judged(project, dict.fromkeys(METRICS, 1.0), lift=0, seed=seed)


def summarise(runs: pd.DataFrame, keys: list[str]) -> None:
    print_header(*keys, "published", "mean error", "intervals that hold", "furthest out")
    groups = [(list(key), rows) for key, rows in runs.groupby(keys, sort=False)]
    whole = (["all", *[""] * (len(keys) - 1)], runs[runs["study"] != UNKNOWABLE])
    for key, rows in [*groups, whole]:
        shown = rows.dropna(subset="amplifier")
        holds = shown["truth"].between(shown["amplifier_low"], shown["amplifier_high"])
        figures = [
            f"{shown['error'].mean():+.1%}",
            f"{holds.sum()}",
            f"{shown['errors_out'].abs().max():.1f}",
        ]
        print_row(*key, f"{len(shown)} of {len(rows)}", *(figures if len(shown) else [""] * 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bank", choices=["shop", "grocery"])
    parser.add_argument("baskets", type=Path, nargs="?")
    parser.add_argument("--placements", nargs="+", default=list(placements.PLACEMENTS))
    parser.add_argument("--lifts", type=float, nargs="+", default=[0, 0.5])
    parser.add_argument("--users", type=int, default=60_000)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=100)
    given = parser.parse_args()
    if given.bank == "grocery":
        if not given.baskets:
            parser.error("name the file of baskets")
        draws = (grocery(given.baskets, given.first_seed + draw) for draw in range(given.draws))
        summarise(pd.concat(draws), ["study", "metric"])
        return
    cases = [(name, lift) for name in given.placements for lift in given.lifts] * given.seeds
    # With one seed, all placements would share their users' luck.
    seeded = enumerate(cases, given.first_seed)
    runs = (shop(name, lift, given.users, seed) for seed, (name, lift) in seeded)
    summarise(pd.concat(runs), ["study"])


if __name__ == "__main__":
    main()
