"""One row: the version of the library that dbt's Python finds, and why it cannot be used, if so."""

import importlib
import sys
from typing import Any

import pandas as pd


def model(dbt: Any, session: Any) -> Any:
    # An error here would reach the user as a traceback, so a macro does the refusing.
    version = problem = ""
    try:
        version = importlib.import_module("adlift").__version__
        importlib.import_module("adlift.stages.propensity")
    except (ImportError, AttributeError, OSError) as error:
        problem = " ".join(str(error).split())
    return pd.DataFrame([{"environment": sys.prefix, "version": version, "problem": problem}])
