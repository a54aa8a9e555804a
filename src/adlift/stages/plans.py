"""Check the settings, look at the inputs, and write down the SQL of the staging models."""

import pyarrow as pa
import yaml

from adlift.inputs.lookout import Lookout
from adlift.mistakes import MistakeError
from adlift.staging.input_views import InputViews
from adlift.staging.invocation import Invocation
from adlift.warehouse import Relation, Warehouse

SCHEMA = pa.schema(dict.fromkeys(["name", "plan", "mistake"], pa.string()))
NOTICES = {
    "idle": "no studies are set, so no result changes. "
    "List them in the var adlift_studies; the README shows how.",
    "trial": "this run is on no rows or a sample, so no result changes.",
}


def write(warehouse: Warehouse, given: Relation, schema: str) -> Relation:
    (row,) = warehouse.rows(given)
    run = Invocation(**yaml.safe_load(row["invocation"]))
    try:
        views = InputViews(Lookout(warehouse, schema, run.relations, run.is_empty), run)
        plans = views.plans()
    except MistakeError as mistake:
        # Raised from here, it would reach the user under a traceback.
        return warehouse.write([{"mistake": str(mistake)}], SCHEMA)
    if run.mode in NOTICES:
        warehouse.report(NOTICES[run.mode])
    return as_plans(warehouse, plans)


def as_plans(warehouse: Warehouse, plans: dict[str, str]) -> Relation:
    return warehouse.write([{"name": name, "plan": plan} for name, plan in plans.items()], SCHEMA)
