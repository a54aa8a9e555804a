"""Asks the warehouse about the inputs, and never the same thing twice."""

from collections.abc import Callable, Mapping
from functools import cache

import pyarrow as pa

from adlift.mistakes import MistakeError
from adlift.warehouse import EngineError, Row, Warehouse

COPY_PREFIX = "adlift_stg_copy_"


class Lookout:
    def __init__(
        self, warehouse: Warehouse, schema: str, dbt_relations: Mapping[str, str], is_empty: bool
    ) -> None:
        """`is_empty` is dbt's --empty, which reaches sources and refs by itself but not files."""
        self.warehouse = warehouse
        self.dialect = warehouse.dialect
        self.dbt_relations = dbt_relations
        self.is_empty = is_empty
        self.query = cache(warehouse.query)
        self.describe = cache(warehouse.describe)
        self.normalised = cache(warehouse.normalised)
        self._schema = schema
        self._copies: dict[str, str] = {}
        for table in warehouse.tables(schema):
            if table.startswith(COPY_PREFIX):
                warehouse.execute(f"drop table {schema}.{table}")

    def rows(self, place: str, query: str) -> list[Row]:
        try:
            return self.query(query)
        except EngineError as error:
            raise MistakeError(place, f"cannot read it: {error}") from None

    def copy(self, key: str, read: Callable[[], pa.RecordBatchReader]) -> str:
        """A working table with the rows of a file that the engine cannot read in place."""
        if key not in self._copies:
            table = f"{self._schema}.{COPY_PREFIX}{len(self._copies) + 1}"
            self.warehouse.store(table, read())
            self._copies[key] = table
        return self._copies[key]
