"""Fit each comparison's chance of exposure, then score every unit and weight it."""

import numpy as np
import pyarrow as pa

from adlift.crossfit import Training
from adlift.families import BINARY
from adlift.stages import stored_models
from adlift.steadying import MOST_REPEATS, propensity_noise
from adlift.threads import side_by_side
from adlift.warehouse import Relation, Row, Warehouse
from adlift.weights import weights

# With these, the checks of the weights need no join.
PASSED_ON = {
    "unit_id": pa.int64(),
    "cluster_id": pa.int64(),
    "is_exposed": pa.bool_(),
    "is_counted": pa.bool_(),
    "backscale": pa.float64(),
}
SCHEMA = pa.schema(
    {"comparison_id": pa.int32()}
    | PASSED_ON
    | dict.fromkeys(["propensity", "weight", "target_weight"], pa.float64())
)


def fit(warehouse: Warehouse, comparisons: Relation, training: Relation) -> Relation:
    def fitted(task: tuple[Row, Training]) -> Row:
        comparison, rows = task
        # Over a portfolio's many chances for each user, the folds' noise averages out.
        repeats = 1 if comparison["design"] == "impressions" else MOST_REPEATS
        return stored_models.fit_row(
            warehouse, comparison, "propensity", rows, propensity_noise, repeats
        )

    tasks = (
        (each, Training(warehouse.read(training, comparison_id=each["comparison_id"]), BINARY))
        for each in warehouse.rows(comparisons)
        if each["problem"] is None and each["design"] != "total"
        if not (each["has_propensity"] or each["is_randomized"])
    )
    return warehouse.write(list(side_by_side(fitted, tasks, 1)), stored_models.SCHEMA)


def score(
    warehouse: Warehouse, comparisons: Relation, models: Relation, units: Relation
) -> Relation:
    by_id = {row["comparison_id"]: row for row in warehouse.rows(comparisons)}
    fitted = {row["comparison_id"]: stored_models.load(row) for row in warehouse.rows(models)}

    def weigh(comparison_id: int, batch: pa.Table) -> pa.Table:
        comparison = by_id[comparison_id]
        if comparison_id in fitted:
            propensity = fitted[comparison_id].predict(batch)
        elif comparison["has_propensity"]:
            propensity = batch["supplied_propensity"].to_numpy()
        else:
            exposed, controls = comparison["exposed_units"], comparison["control_units"]
            propensity = np.full(len(batch), exposed / (exposed + controls))
        estimand = comparison["design" if comparison["design"] == "impressions" else "estimand"]
        in_arm, in_target = weights(estimand, batch["is_exposed"].to_numpy(), propensity)
        backscale = batch["backscale"].to_numpy()
        return pa.table(
            {
                **{name: batch[name] for name in PASSED_ON},
                "propensity": propensity,
                "weight": backscale * in_arm,
                "target_weight": backscale * in_target,
            }
        )

    columns = [*PASSED_ON, "numbers", "labels", "supplied_propensity"]
    return warehouse.map_batches(units, columns, weigh, SCHEMA)
