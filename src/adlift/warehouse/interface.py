"""What an engine must do for the Python stages."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from adlift.warehouse.dialect import Dialect

Relation = Any
"""What a dbt Python model gets from `ref`, or may return."""
Row = dict[str, Any]
Transform = Callable[[int, pa.Table], pa.Table]
"""From a comparison's id and some of its rows to rows of the result. It may run on another
machine, so it must not hold a warehouse or a relation."""
GroupTransform = Callable[[pa.Table], pa.Table]
GROUP_BATCH_ROWS = 200_000


class EngineError(Exception):
    """Why the engine refused a query, in one line. It may quote a cell of the data."""


@dataclass(frozen=True)
class Replacement:
    """`result` gets the rows of `draft` that meet `is_added`, and its own that meet `is_kept`.
    A column that only one of the two has stays, and is NULL for the other's rows."""

    result: str
    draft: str
    is_added: str
    is_kept: str


class Warehouse(ABC):
    dialect: Dialect
    extra: str
    """The extra of the Python package that brings this engine."""

    def __init__(self, session: Any, report: Callable[[str], None]) -> None:
        self._session = session
        self.report = report

    def read(self, relation: Relation, **equal: int | bool) -> pa.Table:
        """The rows whose columns have the given values. Only for small or sampled relations."""
        return self._collect(matching(relation, equal))

    def rows(self, relation: Relation) -> list[Row]:
        rows: list[Row] = self.read(relation).to_pylist()
        return rows

    def write(self, rows: list[Row], schema: pa.Schema) -> Relation:
        return pa.Table.from_pylist(rows, schema)

    def exists(self, table: str) -> bool:
        schema, _, name = table.rpartition(".")
        return name.strip('"`').lower() in self.tables(schema)

    @abstractmethod
    def tables(self, schema: str) -> list[str]:
        """The names of its tables and views, in small letters."""

    @abstractmethod
    def execute(self, sql: str) -> None: ...

    @abstractmethod
    def query(self, sql: str) -> list[Row]:
        """For few rows. Raises EngineError, as `describe` does."""

    @abstractmethod
    def describe(self, sql: str) -> dict[str, str]:
        """A query's columns, with the types of `inputs.columns.Column`. The query is not run."""

    @abstractmethod
    def normalised(self, text: str, source: str) -> str:
        """SQL for a text of `source` in Unicode's composed form."""

    @abstractmethod
    def store(self, table: str, batches: pa.RecordBatchReader) -> None: ...

    @abstractmethod
    def replace_results(self, replacements: list[Replacement]) -> None:
        """Whenever the run dies, the results are all old or all new."""

    @abstractmethod
    def stream(self, table_name: str) -> pa.RecordBatchReader:
        """Read a table of any size, a part at a time."""

    @abstractmethod
    def in_order(self, relation: Relation, column: str, **equal: int) -> pa.RecordBatchReader:
        """As `read`, for any size: sorted by a column, a part at a time."""

    @abstractmethod
    def map_batches(
        self, relation: Relation, columns: list[str], transform: Transform, schema: pa.Schema
    ) -> Relation:
        """Transform a relation of any size, holding only a batch of it at a time."""

    @abstractmethod
    def map_groups(
        self, relation: Relation, order: list[str], transform: GroupTransform, schema: pa.Schema
    ) -> Relation:
        """As `map_batches`. A batch is sorted, and holds whole groups of the first column."""

    @abstractmethod
    def _collect(self, relation: Relation) -> pa.Table: ...


def matching(relation: Relation, equal: Mapping[str, int]) -> Relation:
    condition = " and ".join(f"{column} = {value}" for column, value in equal.items())
    return relation.filter(condition) if equal else relation


def by_comparison(rows: pa.Table, transform: Transform, schema: pa.Schema) -> pa.Table:
    ids, parts = pc.unique(rows["comparison_id"]).to_pylist(), [schema.empty_table()]
    for comparison_id in ids:
        own = rows if len(ids) == 1 else rows.filter(pc.equal(rows["comparison_id"], comparison_id))
        result = transform(comparison_id, own)
        keyed = result.append_column("comparison_id", pa.repeat(comparison_id, len(result)))
        parts.append(shaped(keyed, schema))
    return pa.concat_tables(parts)


def shaped(rows: pa.Table, schema: pa.Schema) -> pa.Table:
    return rows.select(schema.names).cast(schema)


def whole_groups(batches: Iterable[pa.RecordBatch], column: str) -> Iterator[pa.Table]:
    """Batches sorted by a column, cut anew so that none of its values is in two."""
    waiting: list[pa.RecordBatch] = []
    for batch in filter(len, batches):
        keys = batch[column].to_numpy()
        last_starts = int(keys.searchsorted(keys[-1]))
        if last_starts and sum(map(len, waiting)) + last_starts >= GROUP_BATCH_ROWS:
            yield pa.Table.from_batches([*waiting, batch[:last_starts]])
            waiting, batch = [], batch[last_starts:]
        waiting.append(batch)
    if waiting:
        yield pa.Table.from_batches(waiting)
