"""On Spark the stages run on the driver, and their transforms on the executors."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import pyarrow as pa

from adlift.warehouse import spark_results
from adlift.warehouse.dialect import SparkDialect
from adlift.warehouse.interface import (
    EngineError,
    GroupTransform,
    Relation,
    Replacement,
    Row,
    Transform,
    Warehouse,
    by_comparison,
    matching,
    shaped,
    whole_groups,
)

_FAMILIES = {
    "text": "string|varchar|char",
    "boolean": "boolean",
    "integer": "tinyint|smallint|int|bigint|void",
    "single": "float",
    "number": "double",
    "decimal": "decimal",
    "date": "date",
    "timestamptz": "timestamp",
    "timestamp": "timestamp_ntz",
}
_FAMILY_OF = {kind: name for name, kinds in _FAMILIES.items() for kind in kinds.split("|")}


@contextmanager
def _in_one_line() -> Iterator[None]:
    # pyspark is an optional dependency.
    from py4j.protocol import Py4JJavaError
    from pyspark.errors import PySparkException

    try:
        yield
    except (PySparkException, Py4JJavaError) as error:
        cause = str(getattr(error, "java_exception", error)).split("SQLSTATE")[0]
        raise EngineError(" ".join(cause.strip().splitlines()[0].split()).rstrip(".")) from None


def _for_spark(schema: pa.Schema) -> object:
    # pyspark is an optional dependency.
    from pyspark.sql.pandas.types import from_arrow_schema

    return from_arrow_schema(schema)


class Spark(Warehouse):
    dialect = SparkDialect()
    extra = "spark"

    def tables(self, schema: str) -> list[str]:
        if not self._session.catalog.databaseExists(schema):
            return []
        return [row["tableName"].lower() for row in self.query(f"show tables in {schema}")]

    def execute(self, sql: str) -> None:
        self._session.sql(sql)

    def query(self, sql: str) -> list[Row]:
        with _in_one_line():
            return [row.asDict() for row in self._session.sql(sql).collect()]

    def describe(self, sql: str) -> dict[str, str]:
        with _in_one_line():
            types = self._session.sql(sql).dtypes
        return {name: _FAMILY_OF.get(re.split(r"\W", kind)[0], "other") for name, kind in types}

    def normalised(self, text: str, source: str) -> str:
        """Spark has no function for it, so the few values that change are listed."""
        is_beyond_ascii = f"length({text}) <> octet_length({text})"
        rows = self.query(f"select distinct {text} as text from {source} where {is_beyond_ascii}")
        quoted = self.dialect.text
        cases = [
            f"when {quoted(each)} then {quoted(unicodedata.normalize('NFC', each))}"
            for each in sorted(row["text"] for row in rows)
            if not unicodedata.is_normalized("NFC", each)
        ]
        return f"case {text} {' '.join(cases)} else {text} end" if cases else text

    def store(self, table: str, batches: pa.RecordBatchReader) -> None:
        rows = self._session.createDataFrame(batches.read_all())
        rows.write.saveAsTable(table, "parquet", mode="overwrite")

    def replace_results(self, replacements: list[Replacement]) -> None:
        spark_results.replace(self._session, replacements)

    def stream(self, table_name: str) -> pa.RecordBatchReader:
        return self._streamed(self._session.table(table_name))

    def in_order(self, relation: Relation, column: str, **equal: int) -> pa.RecordBatchReader:
        return self._streamed(matching(relation, equal).orderBy(column))

    def _streamed(self, table: Relation) -> pa.RecordBatchReader:
        schema = self._collect(table.limit(0)).schema

        # Spark streams only rows to the driver, so each batch travels as one.
        def pack(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                yield pa.record_batch({"batch": [batch.cast(schema).serialize().to_pybytes()]})

        packed = table.mapInArrow(pack, "batch binary").toLocalIterator()
        batches = (pa.ipc.read_record_batch(pa.py_buffer(row.batch), schema) for row in packed)
        return pa.RecordBatchReader.from_batches(schema, batches)

    def map_batches(
        self, relation: Relation, columns: list[str], transform: Transform, schema: pa.Schema
    ) -> Relation:
        def on_executor(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                yield from by_comparison(pa.table(batch), transform, schema).to_batches()

        chosen = relation.select("comparison_id", *columns)
        return chosen.mapInArrow(on_executor, _for_spark(schema))

    def map_groups(
        self, relation: Relation, order: list[str], transform: GroupTransform, schema: pa.Schema
    ) -> Relation:
        def on_executor(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for rows in whole_groups(batches, order[0]):
                yield from shaped(transform(rows), schema).to_batches()

        ordered = relation.repartition(order[0]).sortWithinPartitions(*order)
        return ordered.mapInArrow(on_executor, _for_spark(schema))

    def _collect(self, relation: Relation) -> pa.Table:
        return relation.toArrow()
