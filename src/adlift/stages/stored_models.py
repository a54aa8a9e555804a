"""Fitted models as table rows, so that one fit serves every later stage, on any machine."""

from typing import Any

import pyarrow as pa

from adlift import artifacts
from adlift.crossfit import Training
from adlift.learners import LEARNERS
from adlift.steadying import Noise, steadied_fit
from adlift.warehouse import Row, Warehouse

# Smaller fits are over before a line about them could be read.
REPORTED_ROWS = 20_000
SCHEMA = pa.schema(
    {
        "comparison_id": pa.int32(),
        "model": pa.string(),
        "measure": pa.int32(),
        "base_measure": pa.int32(),
        "is_exposed": pa.bool_(),
        "learner": pa.string(),
        "training_rows": pa.int64(),
        "repeats": pa.int32(),
        "loss_name": pa.string(),
        "held_out_loss": pa.float64(),
        "held_out_auc": pa.float64(),
        "artifact": pa.binary(),
    }
)


def report_fit(warehouse: Warehouse, comparison: Row, name: str, rows: int) -> None:
    if rows >= REPORTED_ROWS:
        warehouse.report(f"{comparison['study']}: fitting {name} on {rows:,} rows")


def fit_row(
    warehouse: Warehouse,
    comparison: Row,
    name: str,
    training: Training,
    noise: Noise,
    most_repeats: int,
) -> Row:
    report_fit(warehouse, comparison, name, len(training.target))
    learner, seed = comparison["learner"], comparison["seed"]
    model, quality = steadied_fit(training, LEARNERS[learner], seed, noise, most_repeats)
    return {
        "comparison_id": comparison["comparison_id"],
        "model": name,
        "learner": "lightgbm" if learner == "gci" else learner,
        "training_rows": len(training.target),
        "repeats": len(model.repeats),
        "loss_name": training.family.loss_name,
        "held_out_loss": quality.loss,
        "held_out_auc": quality.auc,
        "artifact": artifacts.dumps(model),
    }


def load(row: Row) -> Any:
    return artifacts.loads(row["artifact"])
