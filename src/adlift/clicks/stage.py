"""Fit a score model for each measure that needs one, then score every unit."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from adlift import artifacts
from adlift.clicks.boosted import fit_boosted_scores
from adlift.clicks.forecast import GROUPS, ScoreModel
from adlift.crossfit import folds_of
from adlift.families import BINARY, FAMILIES, NUMERIC
from adlift.stages import stored_models
from adlift.warehouse import Relation, Row, Warehouse

PASSED_ON = {
    "measure": pa.int32(),
    "unit_id": pa.int64(),
    "is_new": pa.bool_(),
    "user_id": pa.string(),
    "item": pa.string(),
    "propensity": pa.float64(),
}
SCHEMA = pa.schema(
    {"comparison_id": pa.int32(), "fold": pa.int32()}
    | PASSED_ON
    | dict.fromkeys(["effect", "tcvr", "cvr", *GROUPS], pa.float64())
)


def fit(
    warehouse: Warehouse, comparisons: Relation, plans: Relation, training: Relation
) -> Relation:
    by_id = {row["comparison_id"]: row for row in warehouse.rows(comparisons)}
    fitted = [
        _fit_row(warehouse, by_id[plan["comparison_id"]], plan, training)
        for plan in warehouse.rows(plans)
    ]
    return warehouse.write(fitted, stored_models.SCHEMA)


def score(warehouse: Warehouse, models: Relation, inputs: Relation) -> Relation:
    fitted: dict[tuple[int, int], ScoreModel] = {
        (row["comparison_id"], row["measure"]): stored_models.load(row)
        for row in warehouse.rows(models)
    }
    if not fitted:
        return warehouse.write([], SCHEMA)

    def predict(comparison_id: int, batch: pa.Table) -> pa.Table:
        scored = []
        for measure in np.unique(batch["measure"]).tolist():
            units = batch.filter(pc.equal(batch["measure"], measure))
            columns = {name: units[name] for name in PASSED_ON} | {"fold": folds_of(units)}
            forecast = fitted[comparison_id, measure].predict(units)
            scored.append(pa.table(columns | forecast.columns()))
        return pa.concat_tables(scored)

    columns = [*PASSED_ON, "cluster_id", "numbers", "labels"]
    columns += ["control_prediction", "exposed_prediction"]
    return warehouse.map_batches(inputs, columns, predict, SCHEMA)


def _fit_row(warehouse: Warehouse, comparison: Row, plan: Row, training: Relation) -> Row:
    key = {column: plan[column] for column in ("comparison_id", "measure")}
    name = f"user scores: {plan['outcome']} ({plan['metric']})"
    units = warehouse.read(training, **key)
    stored_models.report_fit(warehouse, comparison, name, len(units))
    model: ScoreModel
    if comparison["learner"] == "gci" and plan["has_click_groups"]:
        # Imported only here: JAX is an optional extra, and slow to load.
        from adlift.clicks.gci import fit_network_scores

        model, quality = fit_network_scores(units, comparison["seed"])
        learner, family = "gci", BINARY
    else:
        model, quality = fit_boosted_scores(
            units, FAMILIES[plan["family"]], plan["has_click_groups"], comparison["seed"]
        )
        learner, family = "lightgbm", NUMERIC
    return key | {
        "model": name,
        "learner": learner,
        "training_rows": len(units),
        "loss_name": family.loss_name,
        "held_out_loss": quality.loss,
        "artifact": artifacts.dumps(model),
    }
