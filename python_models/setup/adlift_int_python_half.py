"""One row: the version of the library that dbt's Python finds, and why it cannot be used, if so."""

import gc
import importlib.util
import sys
from typing import Any

import pandas as pd


def model(dbt: Any, session: Any) -> Any:
    # An error here would reach the user as a traceback, so a macro does the refusing.
    version = problem = ""
    # Imports make many objects and no garbage. Searching them, and all of dbt's, costs a second.
    gc.disable()
    try:
        version = importlib.import_module("adlift").__version__
        importlib.import_module("adlift.stages.propensity")
    except (ImportError, AttributeError, OSError) as error:
        problem = " ".join(str(error).split())
    finally:
        gc.freeze()
        gc.enable()
    has_gci = all(importlib.util.find_spec(name) for name in ("equinox", "jax", "optax"))
    found = {"environment": sys.prefix, "version": version, "problem": problem, "has_gci": has_gci}
    return pd.DataFrame([found])
