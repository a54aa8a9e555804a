"""What a warehouse must do for `adlift run`, and all that the warehouses do alike."""

import os
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import pyarrow as pa
import pyarrow.parquet as pq

from adlift.terminal import CommandError, one_line

Take = Callable[[pa.Table], object]
WALL_TIME, INSTANT = pa.timestamp("us"), pa.timestamp("us", "UTC")
ROW_GROUP_BYTES = 16_000_000
_SECRETS = ("password", "token", "refresh_token", "client_secret", "oauth_client_secret")


@dataclass(frozen=True)
class Field:
    name: str
    sql: str
    """What selects it in the form that `type` expects."""
    type: pa.DataType | None
    """None for numbers too wide for Arrow, whose values decide."""


def number_type(precision: int | None, scale: int | None) -> pa.DataType | None:
    if precision is None or scale is None:
        return None
    if scale == 0:
        return pa.int64() if precision <= 18 else None
    return pa.decimal128(precision, scale) if 0 < scale <= precision <= 38 else None


class Remote(ABC):
    TITLE: ClassVar[str]
    ERRORS: ClassVar[tuple[type[Exception], ...]]
    TYPES: ClassVar[dict[pa.DataType, str]]
    """The SQL type in which each Arrow type is published."""

    def __init__(self, credentials: Any, schema: str | None) -> None:
        # dbt's adapter opens the connection, so that every way of signing in to dbt works here.
        from dbt.adapters.contracts.connection import Connection
        from dbt.adapters.factory import get_adapter_class_by_name, load_plugin

        self._credentials = credentials
        # The shipped sources read the same variable.
        self._schema: str = schema or os.getenv("ADLIFT_SCHEMA") or credentials.schema
        load_plugin(credentials.type)
        adapter: Any = get_adapter_class_by_name(credentials.type)
        connection = Connection(credentials.type, "adlift", credentials)
        with self.explaining(f"cannot connect to {self.TITLE}"):
            self._handle = adapter.ConnectionManager.open(connection).handle

    def __str__(self) -> str:
        return f"{self._credentials.database}.{self._schema} on {self.TITLE}"

    def close(self) -> None:
        """Whatever was not committed is rolled back."""
        self._handle.close()

    @contextmanager
    def explaining(self, failure: str) -> Iterator[None]:
        """Turns the client's errors into one sentence, with no credential in it."""
        from dbt_common.exceptions import DbtBaseException, env_secrets, scrub_secrets

        expected: tuple[type[Exception], ...]
        expected = (*self.ERRORS, DbtBaseException, OSError, pa.ArrowException)
        try:
            yield
        except expected as error:
            given = (getattr(self._credentials, name, None) for name in _SECRETS)
            cause = scrub_secrets(self._cause(error), [*env_secrets(), *filter(None, given)])
            raise CommandError(f"{failure}: {one_line(cause)}") from None

    def identifier(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def own_name(self, name: str) -> str:
        """Quoted so that SQL finds it without quotes too."""
        return self.identifier(name.lower())

    def table(self, name: str) -> str:
        """Of a table in the results' schema."""
        return f"{self._schema_sql}.{self.own_name(name)}"

    def definitions(self, schema: pa.Schema, prefix: str = "") -> str:
        return ", ".join(
            f"{prefix}{self.own_name(field.name)} {self.TYPES[field.type]}" for field in schema
        )

    def add_columns(self, table: str, columns: pa.Schema) -> None:
        self.execute(f"alter table {table} {self.definitions(columns, 'add column ')}")

    def download(self, source: str, fields: Sequence[Field], file: Path) -> int:
        """Writes Parquet, holding only a few batches at a time. Returns the number of rows."""
        query, schema = self._select(source, fields)
        waiting: list[pa.Table] = []
        with pq.ParquetWriter(file, schema) as writer:

            def take(rows: pa.Table) -> None:
                waiting.append(rows)
                if sum(each.nbytes for each in waiting) >= ROW_GROUP_BYTES:
                    writer.write_table(pa.concat_tables(waiting))
                    waiting.clear()

            self._stream(query, schema, take)
            if waiting:
                writer.write_table(pa.concat_tables(waiting))
        return int(pq.read_metadata(file).num_rows)

    def result_fields(self, name: str) -> list[Field]:
        """Named and typed as on DuckDB, where the results' times are UTC without a zone."""
        return [
            Field(each.name.lower(), each.sql, WALL_TIME if each.type == INSTANT else each.type)
            for each in self.fields(self.table(name))
        ]

    def fetch(self, name: str) -> pa.Table:
        """A small result, whole."""
        return self.collect(self.table(name), self.result_fields(name))

    def collect(self, source: str, fields: Sequence[Field]) -> pa.Table:
        query, schema = self._select(source, fields)
        parts = [schema.empty_table()]
        self._stream(query, schema, parts.append)
        return pa.concat_tables(parts)

    def _select(self, source: str, fields: Sequence[Field]) -> tuple[str, pa.Schema]:
        fields = self._settled(source, fields)
        items = ", ".join(f"{field.sql} as adlift_{n}" for n, field in enumerate(fields))
        return f"select {items} from {source}", pa.schema((f.name, f.type) for f in fields)

    def _settled(self, source: str, fields: Sequence[Field]) -> list[Field]:
        """A wide number may be an id, which must lose no digit, or an amount."""
        kinds = [pa.int64(), pa.string(), pa.float64()]
        probes = [
            Field(
                field.name,
                f"max(case when {field.sql} <> trunc({field.sql}) then 2 "
                f"when abs({field.sql}) > {2**63 - 1} then 1 else 0 end)",
                pa.int64(),
            )
            for field in fields
            if field.type is None
        ]
        (found,) = self.collect(source, probes).to_pylist() if probes else [{}]
        settled = []
        for field in fields:
            if field.type is None:
                kind = kinds[found[field.name] or 0]
                number = f"trunc({field.sql})" if kind == pa.string() else field.sql
                field = Field(field.name, f"cast({number} as {self.TYPES[kind]})", kind)
            settled.append(field)
        return settled

    def _cause(self, error: Exception) -> str:
        return one_line(error)

    def reading(self) -> AbstractContextManager[None]:
        """Where the warehouse can, all that is read within is of one moment."""
        return nullcontext()

    @property
    @abstractmethod
    def _schema_sql(self) -> str: ...

    @abstractmethod
    def execute(self, sql: str) -> None: ...

    @abstractmethod
    def tables(self) -> set[str]:
        """The names in the results' schema, in small letters. Empty if there is no such schema."""

    @abstractmethod
    def fields(self, source: str) -> list[Field]:
        """The columns of what follows `from`. No row is read."""

    @abstractmethod
    def _stream(self, query: str, schema: pa.Schema, take: Take) -> None:
        """Hands over the rows in batches of that schema. Raises unless all have come."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[None]:
        """Creates the results' schema if need be. `stage` and `swap` are called within."""

    @abstractmethod
    def stage(self, file: Path) -> str:
        """Loads Parquet into a table that goes away by itself, and returns its SQL name."""

    @abstractmethod
    def swap(self, statements: Sequence[str]) -> None:
        """All of them take effect, or none."""


def staging_name() -> str:
    return f"adlift_staging_{secrets.token_hex(8)}"
