"""A simulated table study over many seeds, against its truth."""

from pathlib import Path

import numpy as np
import pandas as pd

from adlift.simulation import write
from harness.batches import results_of
from harness.project import Project


def estimates(world: str, seeds: range, folder: Path, users: int | None = None) -> pd.DataFrame:
    """The doubly robust estimate of each seed, with its verdict and the true amplifier."""
    written = [write(world, folder / f"{world}_{seed}", users, seed) for seed in seeds]
    studies = [
        {**each.variables["adlift_studies"][0], "name": str(seed)}
        for seed, each in zip(seeds, written, strict=True)
    ]
    results = results_of(Project(folder), studies, ["estimates", "lift"])
    rows = results["estimates"].query("estimator == 'doubly_robust'")
    verdicts = results["lift"][["study", "verdict"]]
    return rows.merge(verdicts).assign(truth=written[0].truth["amplifier"])


def summary(rows: pd.DataFrame) -> dict[str, float]:
    error = rows.amplifier / rows.truth - 1
    return {
        "bias": error.mean(),
        "bias_se": error.sem(),
        "rmse": np.sqrt((error**2).mean()),
        "covered": rows.truth.between(rows.amplifier_low, rows.amplifier_high).mean(),
    }
