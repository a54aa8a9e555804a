"""On Spark the stages run on the driver, and their transforms on the executors."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from adlift.warehouse.interface import Relation, Transform, Warehouse, by_comparison


class Spark(Warehouse):
    def stream(self, table_name: str) -> pa.RecordBatchReader:
        table = self._session.table(table_name)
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
        # pyspark is an optional dependency.
        from pyspark.sql.pandas.types import from_arrow_schema

        def on_executor(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                yield from by_comparison(batch, transform, schema)

        chosen = relation.select("comparison_id", *columns)
        return chosen.mapInArrow(on_executor, from_arrow_schema(schema))

    def _collect(self, relation: Relation) -> pa.Table:
        return relation.toArrow()
