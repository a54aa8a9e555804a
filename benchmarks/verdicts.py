"""How often sound studies fail, and how often unsound ones are caught, through real dbt runs."""

import argparse
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from adlift.simulation import simulate
from benchmarks.measure import print_header, print_row
from harness.batches import results_of
from harness.project import Project, Variables

FEW_FEATURES = ["page_views", "intent", "age", "mobile", "region", "visits_0", "visits_1"]
WITH_LEAK = {"features": [*FEW_FEATURES, "leak"]}
NULL_OUTCOME = {"null_outcomes": ["newsletter"]}


@dataclass(frozen=True)
class Scenario:
    """The world `no_effect`, with other settings or a change to its users."""

    users: int
    settings: Variables = field(default_factory=dict)
    change: Callable[[pd.DataFrame], pd.DataFrame] = lambda users: users


def _noisy(flag: pd.Series) -> pd.Series:
    return flag ^ (flag.index % 100 == 0)


SCENARIOS = {
    "sound: 1,000 users": Scenario(1_000),
    "sound: 5,000 users": Scenario(5_000),
    "sound: 5,000 users, a null outcome": Scenario(5_000, NULL_OUTCOME),
    "sound: 5,000 users, for the population": Scenario(5_000, {"estimand": "population"}),
    "sound: 5,000 users, for the overlap": Scenario(5_000, {"estimand": "overlap"}),
    "a copy of exposure, 1% of it wrong": Scenario(
        5_000, WITH_LEAK, lambda users: users.assign(leak=_noisy(users.exposed))
    ),
    "a copy of the outcome, 1% of it wrong": Scenario(
        5_000, WITH_LEAK, lambda users: users.assign(leak=_noisy(users.converted))
    ),
    "everyone over 70 is exposed": Scenario(
        5_000, {}, lambda users: users.assign(exposed=users.exposed | (users.age > 70))
    ),
    "two confounders left out, a null outcome": Scenario(
        5_000, {"features": FEW_FEATURES[2:], **NULL_OUTCOME}
    ),
}


def study(project: Project, name: str, seed: int) -> Variables:
    scenario, simulation = SCENARIOS[name], simulate("no_effect", SCENARIOS[name].users, seed)
    users = simulation.tables["users"]
    chance = expit(0.6 * np.log1p(users.page_views) + 0.5 * np.log(users.intent) - 3)
    users["newsletter"] = np.random.default_rng([seed, 99]).random(len(users)) < chance
    table = project.save(f"users_{list(SCENARIOS).index(name)}_{seed}", scenario.change(users))
    own = {"name": f"{name}/{seed}", "table": table, "features": FEW_FEATURES}
    return simulation.studies[0] | own | scenario.settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sound-seeds", type=int, default=50)
    parser.add_argument("--unsound-seeds", type=int, default=10)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        studies = [
            study(project, name, seed)
            for name in SCENARIOS
            for seed in range(arguments.sound_seeds if "sound" in name else arguments.unsound_seeds)
        ]
        lift = results_of(project, studies, ["lift"])["lift"]
    print_header("study", "runs", "`pass`", "`warn`", "`fail`")
    for name in SCENARIOS:
        verdicts = lift.verdict[lift.study.str.startswith(f"{name}/")]
        counts = [str((verdicts == each).sum()) for each in ("pass", "warn", "fail")]
        print_row(name, str(len(verdicts)), *counts)


if __name__ == "__main__":
    main()
