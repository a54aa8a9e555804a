"""Fit each measure's outcome in each arm that needs it, then predict it for every unit.

An outcome's further metrics are its first times a ratio, such as the value of each conversion.
That is fitted on the converters alone. All of a comparison's models share one encoding.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from adlift.arrays import Floats
from adlift.crossfit import CrossFit, Training
from adlift.families import FAMILIES
from adlift.stages import stored_models
from adlift.steadying import outcome_noise
from adlift.threads import side_by_side
from adlift.warehouse import Relation, Row, Warehouse

KEY = ("comparison_id", "measure", "is_exposed")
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
    repeats = {
        (row["comparison_id"], None, is_exposed): row["repeats"]
        for row in warehouse.rows(propensity_models)
        for is_exposed in (False, True)
    }

    def fitted(task: tuple[Row, Training]) -> Row:
        plan, rows = task
        comparison_id, is_exposed = plan["comparison_id"], plan["is_exposed"]
        side = "exposed" if is_exposed else "control"
        name = f"{side} outcome: {plan['outcome']} ({plan['metric']})"
        # A ratio is repeated no more often than its base, nor that than the propensity.
        most = repeats.get((comparison_id, plan["base_measure"], is_exposed), 1)
        row = stored_models.fit_row(
            warehouse, by_id[comparison_id], name, rows, outcome_noise, most
        )
        repeats[comparison_id, plan["measure"], is_exposed] = row["repeats"]
        return row | {column: plan[column] for column in (*KEY, "base_measure")}

    tasks = _encoded(_with_units(warehouse, plans, training))
    return warehouse.write(list(side_by_side(fitted, tasks, 1)), stored_models.SCHEMA)


def _encoded(plans: Iterator[tuple[Row, pa.Table]]) -> Iterator[tuple[Row, Training]]:
    for _, of_comparison in groupby(plans, lambda each: each[0]["comparison_id"]):
        encoder = None
        for plan, units in of_comparison:
            rows = Training(units, FAMILIES[plan["family"]], encoder)
            encoder = rows.encoder
            yield plan, rows


def _with_units(
    warehouse: Warehouse, plans: Relation, training: Relation
) -> Iterator[tuple[Row, pa.Table]]:
    """Each read joins a comparison's features, so a measure and its ratios share one."""
    together: dict[tuple[int, int, bool], list[Row]] = defaultdict(list)
    for plan in sorted(warehouse.rows(plans), key=itemgetter(*KEY)):
        together[plan["comparison_id"], plan["first_measure"], plan["is_exposed"]].append(plan)
    for (comparison_id, first, is_exposed), own in together.items():
        units = warehouse.read(
            training, comparison_id=comparison_id, first_measure=first, is_exposed=is_exposed
        )
        if len(own) == 1:
            yield own[0], units
        else:
            for plan in own:
                yield plan, units.filter(pc.equal(units["measure"], plan["measure"]))


def score(warehouse: Warehouse, models: Relation, units: Relation) -> Relation:
    fitted: dict[int, list[tuple[int, bool, int | None, CrossFit]]] = defaultdict(list)
    for row in sorted(warehouse.rows(models), key=itemgetter(*KEY)):
        model = row["measure"], row["is_exposed"], row["base_measure"], stored_models.load(row)
        fitted[row["comparison_id"]].append(model)

    def predict(comparison_id: int, batch: pa.Table) -> pa.Table:
        if not (own := fitted.get(comparison_id)):
            return SCHEMA.remove(0).empty_table()
        encoded, expected = own[0][-1].encode(batch), dict[tuple[int | None, bool], Floats]()
        for measure, side, base, model in own:
            expected[measure, side] = model.predict(encoded) * expected.get((base, side), 1)
        return pa.concat_tables(
            pa.table(
                {
                    "measure": np.full(len(batch), measure),
                    "unit_id": batch["unit_id"],
                    "control_prediction": control,
                    # Without a model of the exposed, 0 makes their rate the observed one.
                    "exposed_prediction": expected.get((measure, True), np.zeros(len(batch))),
                }
            )
            for (measure, is_exposed), control in expected.items()
            if not is_exposed
        )

    columns = ["unit_id", "cluster_id", "numbers", "labels"]
    return warehouse.map_batches(units, columns, predict, SCHEMA)
