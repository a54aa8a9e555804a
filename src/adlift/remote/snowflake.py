"""Snowflake: Arrow batches out, and Parquet in through the stages of temporary tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

import pyarrow as pa
import pyarrow.parquet as pq
from snowflake.connector import Error
from snowflake.connector.constants import FIELD_ID_TO_NAME

from adlift.remote.interface import (
    INSTANT,
    WALL_TIME,
    Field,
    Remote,
    Take,
    number_type,
    staging_name,
)

_BY_NAME = {
    "BOOLEAN": pa.bool_(),
    "REAL": pa.float64(),
    "TEXT": pa.string(),
    "DATE": pa.date32(),
    "TIMESTAMP_NTZ": WALL_TIME,
    "TIMESTAMP_LTZ": INSTANT,
    "TIMESTAMP_TZ": INSTANT,
}


class Snowflake(Remote):
    TITLE = "Snowflake"
    ERRORS = (Error,)
    TYPES: ClassVar = {
        pa.bool_(): "boolean",
        pa.int64(): "bigint",
        pa.float64(): "double",
        pa.string(): "varchar",
        pa.date32(): "date",
        WALL_TIME: "timestamp_ntz",
    }

    def __init__(self, credentials: Any, schema: str | None) -> None:
        super().__init__(credentials, schema)
        # Decimals would otherwise come as floats.
        self._handle.arrow_number_to_decimal = True
        self._cursor = self._handle.cursor()

    def close(self) -> None:
        # Left to the interpreter's exit, the cursor's last result prints a traceback.
        self._cursor.close()
        super().close()

    def own_name(self, name: str) -> str:
        return self.identifier(_stored(name))

    @property
    def _schema_sql(self) -> str:
        return f"{self._database_sql}.{self.own_name(self._schema)}"

    @property
    def _database_sql(self) -> str:
        return self.own_name(self._credentials.database)

    def execute(self, sql: str) -> None:
        self._cursor.execute(sql)

    def add_columns(self, table: str, columns: pa.Schema) -> None:
        for column in columns:
            super().add_columns(table, pa.schema([column]))

    def tables(self) -> set[str]:
        return {name.lower() for name in self._listed("table_name", "tables", "table_schema")}

    def _listed(self, column: str, view: str, schema_column: str) -> list[str]:
        self.execute(
            f"select {column} from {self._database_sql}.information_schema.{view} "
            f"where {schema_column} = {_text(_stored(self._schema))}"
        )
        return [name for (name,) in self._cursor]

    def fields(self, source: str) -> list[Field]:
        self.execute(f"select * from {source} limit 0")
        return [self._field(column) for column in self._cursor.description]

    def _field(self, column: Any) -> Field:
        sql, kind = self.identifier(column.name), FIELD_ID_TO_NAME[column.type_code]
        if kind == "FIXED":
            return Field(column.name, sql, number_type(column.precision, column.scale))
        if kind in _BY_NAME:
            return Field(column.name, sql, _BY_NAME[kind])
        return Field(column.name, f"to_varchar({sql})", pa.string())

    def _stream(self, query: str, schema: pa.Schema, take: Take) -> None:
        self.execute(query)
        # Each batch comes in the narrowest types that hold it.
        for rows in self._cursor.fetch_arrow_batches(force_microsecond_precision=True):
            take(rows.rename_columns(schema.names).cast(schema))

    @contextmanager
    def writing(self) -> Iterator[None]:
        if not self._listed("schema_name", "schemata", "schema_name"):
            self.execute(f"create schema if not exists {self._schema_sql}")
        self.execute(f"use schema {self._schema_sql}")
        yield

    def stage(self, file: Path) -> str:
        name = staging_name()
        self.execute(f"create temporary table {name} ({self.definitions(pq.read_schema(file))})")
        self.execute(f"put {_text(f'file://{file.as_posix()}')} @%{name} auto_compress = false")
        self.execute(
            f"copy into {name} from @%{name} file_format = (type = parquet use_logical_type = true)"
            " match_by_column_name = case_insensitive purge = true"
        )
        return name

    def swap(self, statements: Sequence[str]) -> None:
        # In one request, so that a client that dies cannot leave the tables locked for hours.
        script = ["begin", *statements, "commit"]
        self._cursor.execute(";\n".join(script), num_statements=len(script))


def _stored(name: str) -> str:
    """dbt leaves names unquoted, so they stand in capitals unless the profile quotes them."""
    return name[1:-1] if name.startswith('"') and name.endswith('"') else name.upper()


def _text(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"
