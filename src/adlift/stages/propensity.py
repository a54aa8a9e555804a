"""Fit each comparison's chance of exposure, then score every unit and weight it."""

import pyarrow as pa

from adlift.families import BINARY
from adlift.stages import stored_models
from adlift.warehouse import Relation, Warehouse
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
    fitted = [
        stored_models.fit_row(
            warehouse,
            comparison,
            "propensity",
            warehouse.read(training, comparison_id=comparison["comparison_id"]),
            BINARY,
        )
        for comparison in warehouse.rows(comparisons)
        if comparison["problem"] is None and not comparison["has_propensity"]
    ]
    return warehouse.write(fitted, stored_models.SCHEMA)


def score(
    warehouse: Warehouse, comparisons: Relation, models: Relation, units: Relation
) -> Relation:
    estimands = {row["comparison_id"]: row["estimand"] for row in warehouse.rows(comparisons)}
    fitted = {row["comparison_id"]: stored_models.load(row) for row in warehouse.rows(models)}

    def weigh(comparison_id: int, batch: pa.Table) -> pa.Table:
        model = fitted.get(comparison_id)
        propensity = model.predict(batch) if model else batch["supplied_propensity"].to_numpy()
        in_arm, in_target = weights(
            estimands[comparison_id], batch["is_exposed"].to_numpy(), propensity
        )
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
