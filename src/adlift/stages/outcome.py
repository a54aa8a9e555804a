"""Fit each measure's outcome in each arm that needs it, then predict it for every unit."""

from collections import defaultdict

import numpy as np
import pyarrow as pa

from adlift.families import FAMILIES
from adlift.stages import stored_models
from adlift.steadying import Steadied
from adlift.warehouse import Relation, Warehouse

SCHEMA = pa.schema(
    {
        "comparison_id": pa.int32(),
        "measure": pa.int32(),
        "unit_id": pa.int64(),
        "control_prediction": pa.float64(),
        "exposed_prediction": pa.float64(),
    }
)


def fit(
    warehouse: Warehouse,
    comparisons: Relation,
    plans: Relation,
    training: Relation,
    propensity_models: Relation,
) -> Relation:
    by_id = {row["comparison_id"]: row for row in warehouse.rows(comparisons)}
    # Uneven weights magnify the outcome model's noise too.
    repeats = {row["comparison_id"]: row["repeats"] for row in warehouse.rows(propensity_models)}
    fitted = []
    for plan in warehouse.rows(plans):
        key = {column: plan[column] for column in ("comparison_id", "measure", "is_exposed")}
        side = "exposed" if plan["is_exposed"] else "control"
        row = stored_models.fit_row(
            warehouse,
            by_id[plan["comparison_id"]],
            f"{side} outcome: {plan['outcome']} ({plan['metric']})",
            warehouse.read(training, **key),
            FAMILIES[plan["family"]],
            repeats.get(plan["comparison_id"], 1),
        )
        fitted.append(row | key)
    return warehouse.write(fitted, stored_models.SCHEMA)


def score(warehouse: Warehouse, models: Relation, units: Relation) -> Relation:
    fitted: dict[int, dict[int, dict[bool, Steadied]]] = defaultdict(dict)
    for row in warehouse.rows(models):
        sides = fitted[row["comparison_id"]].setdefault(row["measure"], {})
        sides[row["is_exposed"]] = stored_models.load(row)

    def predict(comparison_id: int, batch: pa.Table) -> pa.Table:
        # Without a model of the exposed, 0 makes their rate the observed one.
        zeros = np.zeros(len(batch))
        measures = [
            pa.table(
                {
                    "measure": np.full(len(batch), measure),
                    "unit_id": batch["unit_id"],
                    "control_prediction": sides[False].predict(batch),
                    "exposed_prediction": sides[True].predict(batch) if True in sides else zeros,
                }
            )
            for measure, sides in fitted[comparison_id].items()
        ]
        return pa.concat_tables(measures or [SCHEMA.remove(0).empty_table()])

    columns = ["unit_id", "cluster_id", "numbers", "labels"]
    return warehouse.map_batches(units, columns, predict, SCHEMA)
