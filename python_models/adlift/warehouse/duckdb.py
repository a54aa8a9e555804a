"""DuckDB runs in this process, and hands over Arrow batches."""

from collections.abc import Iterator

import pyarrow as pa

from adlift.warehouse.interface import Relation, Transform, Warehouse, by_comparison

BATCH_ROWS = 100_000


class DuckDB(Warehouse):
    def stream(self, table_name: str) -> pa.RecordBatchReader:
        return self._session.sql(f"select * from {table_name}").to_arrow_reader(BATCH_ROWS)

    def map_batches(
        self, relation: Relation, columns: list[str], transform: Transform, schema: pa.Schema
    ) -> Relation:
        query = relation.select(", ".join(["comparison_id", *columns])).sql_query()

        def batches() -> Iterator[pa.RecordBatch]:
            # The session is busy writing the result.
            with self._session.cursor() as cursor:
                for count, batch in enumerate(cursor.sql(query).to_arrow_reader(BATCH_ROWS), 1):
                    yield from by_comparison(batch, transform, schema)
                    if count % 20 == 0:
                        self.report(f"scored {count * BATCH_ROWS:,} rows")

        return pa.RecordBatchReader.from_batches(schema, batches())

    def _collect(self, relation: Relation) -> pa.Table:
        return relation.to_arrow_table()
