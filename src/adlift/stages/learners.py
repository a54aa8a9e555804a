"""Load the learners, which takes seconds, while the cohorts' SQL runs."""

import gc
import importlib
import importlib.util
import sys

from adlift.stages.plans import SCHEMA
from adlift.warehouse import Relation, Warehouse


def load(warehouse: Warehouse, comparisons: Relation) -> Relation:
    problem = _problem({row["learner"] for row in warehouse.rows(comparisons)}, warehouse.extra)
    mistake = problem and f"the Python environment {sys.prefix}: {problem}."
    return warehouse.write([{"mistake": mistake}], SCHEMA)


def _problem(learners: set[str], extra: str) -> str | None:
    # Imports make many objects and no garbage. Searching them, and all of dbt's, costs a second.
    gc.disable()
    try:
        importlib.import_module("adlift.stages.propensity")
    except OSError as error:
        return (
            f"LightGBM does not load ({' '.join(str(error).split())}). It needs OpenMP, which pip "
            "cannot install: `apt-get install libgomp1`, or on macOS `brew install libomp`"
        )
    finally:
        gc.freeze()
        gc.enable()
    has_gci = all(importlib.util.find_spec(name) for name in ("equinox", "jax", "optax"))
    if "gci" in learners and not has_gci:
        return (
            "the Python half of adlift lacks the libraries of the learner gci; "
            f'install it with that extra, as in `pip install "./dbt_packages/adlift[{extra},gci]"`'
        )
    return None
