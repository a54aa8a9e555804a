"""PostgreSQL: COPY in both directions, and one transaction for all of a publication."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

import psycopg2
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from adlift.remote.interface import (
    INSTANT,
    WALL_TIME,
    Field,
    Remote,
    Take,
    number_type,
    staging_name,
)

BATCH_BYTES = 4_000_000
_NUMERIC = 1700
_BY_OID = {
    16: pa.bool_(),
    **dict.fromkeys([20, 21, 23], pa.int64()),
    700: pa.float32(),
    701: pa.float64(),
    1082: pa.date32(),
    1114: WALL_TIME,
    1184: INSTANT,
}


class Postgres(Remote):
    TITLE = "PostgreSQL"
    ERRORS = (psycopg2.Error,)
    TYPES: ClassVar = {
        pa.bool_(): "boolean",
        pa.int64(): "bigint",
        pa.float64(): "double precision",
        pa.string(): "text",
        pa.date32(): "date",
        WALL_TIME: "timestamp",
    }

    def __init__(self, credentials: Any, schema: str | None) -> None:
        super().__init__(credentials, schema)
        # dbt leaves the profile's `set role` in an open transaction.
        self._handle.commit()
        self._handle.set_client_encoding("UTF8")
        self._handle.autocommit = True
        self._cursor = self._handle.cursor()

    @property
    def _schema_sql(self) -> str:
        return self.identifier(self._schema)

    def execute(self, sql: str) -> None:
        self._cursor.execute(sql)

    def tables(self) -> set[str]:
        self._cursor.execute(
            "select relname from pg_class where relnamespace = to_regnamespace(%s)",
            [self._schema_sql],
        )
        return {name for (name,) in self._cursor}

    def fields(self, source: str) -> list[Field]:
        self.execute(f"select * from {source} limit 0")
        return [self._field(column) for column in self._cursor.description]

    def _field(self, column: Any) -> Field:
        sql, kind = self.identifier(column.name), _BY_OID.get(column.type_code)
        if column.type_code == _NUMERIC:
            kind = number_type(column.precision, column.scale)
            return Field(column.name, f"nullif({sql}, 'NaN')", kind)
        if kind is None:
            return Field(column.name, f"cast({sql} as text)", pa.string())
        if pa.types.is_temporal(kind):
            # The session keeps its zone, in which the user's `where` is meant.
            time = f"{sql} at time zone 'UTC'" if kind == INSTANT else sql
            # Arrow has no infinity, and reads no year outside these.
            sql = f"case when {time} >= '0001-01-01' and {time} < '10000-01-01' then {time} end"
        return Field(column.name, sql, kind)

    def _stream(self, query: str, schema: pa.Schema, take: Take) -> None:
        batches = _Batches(schema, take)
        self._cursor.copy_expert(f"copy ({query}) to stdout (format csv)", batches)
        batches.flush()

    @contextmanager
    def reading(self) -> Iterator[None]:
        self.execute(
            "begin isolation level repeatable read, read only; "
            "set local datestyle = 'ISO'; set local extra_float_digits = 3"
        )
        yield
        self.execute("commit")

    @contextmanager
    def writing(self) -> Iterator[None]:
        self.execute("begin isolation level read committed")
        # Two runs at once would each miss the other's rows, and leave both.
        self._cursor.execute(
            "select pg_advisory_xact_lock(hashtext(%s))", [f"adlift {self._schema}"]
        )
        # `if not exists` would need the right to create schemas even where it does exist.
        self._cursor.execute("select from pg_namespace where nspname = %s", [self._schema])
        if not self._cursor.rowcount:
            self.execute(f"create schema {self._schema_sql}")
        yield
        self.execute("commit")

    def stage(self, file: Path) -> str:
        name, rows = staging_name(), pq.ParquetFile(file)
        columns = self.definitions(rows.schema_arrow)
        self.execute(f"create temporary table {name} ({columns}) on commit drop")
        for batch in rows.iter_batches():
            text = io.BytesIO()
            pyarrow.csv.write_csv(batch, text, pyarrow.csv.WriteOptions(include_header=False))
            text.seek(0)
            self._cursor.copy_expert(f"copy {name} from stdin (format csv)", text)
        return name

    def swap(self, statements: Sequence[str]) -> None:
        for statement in statements:
            self.execute(statement)

    def _cause(self, error: Exception) -> str:
        # The further lines quote our SQL, or a row.
        return str(getattr(getattr(error, "diag", None), "message_primary", None) or error)


class _Batches:
    """The file to which COPY writes, one whole row in each call."""

    def __init__(self, schema: pa.Schema, take: Take) -> None:
        self._schema, self._take, self._text = schema, take, bytearray()

    def write(self, row: bytes) -> None:
        self._text += row
        if len(self._text) >= BATCH_BYTES:
            self.flush()

    def flush(self) -> None:
        if not self._text:
            return
        # After a blank line, Arrow cannot take the start of a cell for a byte order mark.
        text, self._text = b"\n" + self._text, bytearray()
        types = {
            str(number): WALL_TIME if kind == INSTANT else kind
            for number, kind in enumerate(self._schema.types)
        }
        rows = pyarrow.csv.read_csv(
            pa.py_buffer(text),
            pyarrow.csv.ReadOptions(
                column_names=list(types), skip_rows=1, block_size=len(text), use_threads=False
            ),
            pyarrow.csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=types,
                null_values=[""],
                true_values=["t"],
                false_values=["f"],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        )
        self._take(rows.rename_columns(self._schema.names).cast(self._schema))
