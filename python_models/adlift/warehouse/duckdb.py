"""DuckDB runs in this process, and hands over Arrow batches."""

from collections.abc import Iterator

import pyarrow as pa

from adlift.warehouse.interface import Relation, Transform, Warehouse, by_comparison

BATCH_ROWS = 100_000
# Batches to transform are bounded in bytes, since a unit may have ten features or a thousand.
PIECE_ROWS, BATCH_BYTES = 4_096, 20_000_000
REPORTED_BATCHES = 20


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
                pieces, rows = cursor.sql(query).to_arrow_reader(PIECE_ROWS), 0
                for count, batch in enumerate(_gathered(pieces), 1):
                    yield from by_comparison(batch, transform, schema)
                    rows += len(batch)
                    if count % REPORTED_BATCHES == 0:
                        self.report(f"scored {rows:,} rows")

        return pa.RecordBatchReader.from_batches(schema, batches())

    def _collect(self, relation: Relation) -> pa.Table:
        return relation.to_arrow_table()


def _gathered(pieces: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
    waiting, size = [], 0
    for piece in pieces:
        waiting.append(piece)
        size += piece.nbytes
        if size >= BATCH_BYTES:
            yield pa.concat_batches(waiting)
            waiting, size = [], 0
    if waiting:
        yield pa.concat_batches(waiting)
