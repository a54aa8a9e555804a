"""DuckDB runs in this process, and hands over Arrow batches."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial

import pyarrow as pa

from adlift.threads import side_by_side
from adlift.warehouse.dialect import DuckDBDialect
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

BATCH_ROWS = 100_000
# Batches to transform are bounded in bytes, since a unit may have ten features or a thousand.
PIECE_ROWS, BATCH_BYTES = 4_096, 20_000_000
REPORTED_BATCHES = 20
_FAMILIES = {
    "text": r"VARCHAR|ENUM\(.*\)|UUID",
    "boolean": "BOOLEAN",
    "integer": "U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER",
    "single": "FLOAT",
    "number": "DOUBLE",
    "decimal": "DECIMAL[(0-9,)]*",
    "date": "DATE",
    "timestamptz": "TIMESTAMP WITH TIME ZONE|TIMESTAMPTZ(_NS)?",
    "timestamp": "TIMESTAMP(_[A-Z]+)?",
}


def family_of(sql_type: str) -> str:
    fitting = (name for name, pattern in _FAMILIES.items() if re.fullmatch(pattern, sql_type))
    return next(fitting, "other")


class DuckDB(Warehouse):
    dialect = DuckDBDialect()
    extra = "duckdb"

    def tables(self, schema: str) -> list[str]:
        *database, name = _parts(schema)
        rows = self.query(f"""
            select lower(table_name) as name from information_schema.tables
            where lower(table_schema) = {self.dialect.text(name)} and lower(table_catalog) =
                {self.dialect.texts(database) if database else "lower(current_database())"}
        """)
        return [row["name"] for row in rows]

    def execute(self, sql: str) -> None:
        self._session.execute(sql)

    def query(self, sql: str) -> list[Row]:
        # duckdb is an optional dependency.
        import duckdb

        try:
            return self.rows(self._session.sql(sql))
        except (duckdb.Error, OSError) as error:
            cause = re.sub(r"^[A-Za-z ]*Error: ", "", str(error)).split("\n\n")[0]
            raise EngineError(" ".join(cause.split()).rstrip(".")) from None

    def describe(self, sql: str) -> dict[str, str]:
        rows = self.query(f"select column_name, column_type from (describe {sql})")
        types = {row["column_name"]: row["column_type"] for row in rows}
        return {name: family_of(kind.replace('"NULL"', "INTEGER")) for name, kind in types.items()}

    def normalised(self, text: str, source: str) -> str:
        return f"nfc_normalize({text})"

    def store(self, table: str, batches: pa.RecordBatchReader) -> None:
        stored = self._session.from_arrow(batches.schema.empty_table())
        stored.query("batch", f"create or replace table {table} as from batch")
        for batch in batches:
            self._session.from_arrow(batch).query("batch", f"insert into {table} from batch")

    def replace_results(self, replacements: list[Replacement]) -> None:
        # After `dbt clone` a result is a view, on the table of another target.
        views = self.query("select database_name, schema_name, view_name from duckdb_views")
        cloned = {tuple(part.lower() for part in row.values()) for row in views}
        with self._session.cursor() as cursor:
            cursor.begin()
            for each in replacements:
                added, kept = f"from {each.draft} where {each.is_added}", each.result
                cursor.execute(f"create table if not exists {each.result} as {added} limit 0")
                if _parts(each.result) in cloned:
                    kept = "adlift_cloned"
                    cursor.execute(f"create or replace temp table {kept} as from {each.result}")
                    cursor.execute(f"drop view {each.result}")
                cursor.execute(f"""
                    create or replace table {each.result} as
                    {added} union all by name from {kept} where {each.is_kept}
                """)
            cursor.commit()

    def stream(self, table_name: str) -> pa.RecordBatchReader:
        return self._session.sql(f"select * from {table_name}").to_arrow_reader(BATCH_ROWS)

    def in_order(self, relation: Relation, column: str, **equal: int) -> pa.RecordBatchReader:
        return matching(relation, equal).order(column).to_arrow_reader(BATCH_ROWS)

    def map_batches(
        self, relation: Relation, columns: list[str], transform: Transform, schema: pa.Schema
    ) -> Relation:
        chosen = relation.select(", ".join(["comparison_id", *columns]))
        work = partial(by_comparison, transform=transform, schema=schema)
        return self._mapped(chosen, PIECE_ROWS, _gathered, work, schema)

    def map_groups(
        self, relation: Relation, order: list[str], transform: GroupTransform, schema: pa.Schema
    ) -> Relation:
        grouped = partial(whole_groups, column=order[0])
        return self._mapped(
            relation.order(", ".join(order)), BATCH_ROWS, grouped, transform, schema
        )

    def _mapped(
        self,
        relation: Relation,
        piece_rows: int,
        gather: Callable[[pa.RecordBatchReader], Iterator[pa.Table]],
        work: GroupTransform,
        schema: pa.Schema,
    ) -> pa.RecordBatchReader:
        query = relation.sql_query()

        def batches() -> Iterator[pa.RecordBatch]:
            # The session is busy writing the result.
            with self._session.cursor() as cursor:
                given, rows = gather(cursor.sql(query).to_arrow_reader(piece_rows)), 0
                for count, result in enumerate(side_by_side(work, given), 1):
                    yield from shaped(result, schema).to_batches()
                    rows += len(result)
                    if count % REPORTED_BATCHES == 0:
                        self.report(f"computed {rows:,} rows")

        return pa.RecordBatchReader.from_batches(schema, batches())

    def _collect(self, relation: Relation) -> pa.Table:
        return relation.to_arrow_table()


def _parts(name: str) -> tuple[str, ...]:
    """Of a name such as "shop"."main", unquoted and in small letters."""
    return tuple(next(csv.reader([name.lower()], delimiter=".")))


def _gathered(pieces: pa.RecordBatchReader) -> Iterator[pa.Table]:
    waiting, size = [], 0
    for piece in pieces:
        waiting.append(piece)
        size += piece.nbytes
        if size >= BATCH_BYTES:
            yield pa.Table.from_batches(waiting)
            waiting, size = [], 0
    if waiting:
        yield pa.Table.from_batches(waiting)
