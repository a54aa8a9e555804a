"""How the Python stages read and write tables. Only here do the engines differ for them."""

from collections.abc import Callable
from typing import Any

from adlift.warehouse.dialect import Dialect
from adlift.warehouse.duckdb import DuckDB
from adlift.warehouse.interface import EngineError, Relation, Replacement, Row, Transform, Warehouse
from adlift.warehouse.spark import Spark

__all__ = [
    "Dialect",
    "EngineError",
    "Relation",
    "Replacement",
    "Row",
    "Transform",
    "Warehouse",
    "warehouse_of",
]


def warehouse_of(session: Any, report: Callable[[str], None]) -> Warehouse:
    """`session` is what dbt hands a Python model."""
    engine = Spark if type(session).__module__.startswith("pyspark") else DuckDB
    return engine(session, report)
