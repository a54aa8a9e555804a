"""BigQuery: Arrow batches out, Parquet load jobs in, and one script for the swap."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, ClassVar

import pyarrow as pa
import pyarrow.parquet as pq
from google.api_core.exceptions import Forbidden, GoogleAPIError, NotFound
from google.auth.exceptions import GoogleAuthError
from google.cloud.bigquery import LoadJobConfig, QueryJobConfig
from google.cloud.bigquery_storage import BigQueryReadClient

from adlift.remote.interface import INSTANT, WALL_TIME, Field, Remote, Take, staging_name
from adlift.terminal import tell

# Each stream of the Storage API holds a batch in memory.
STREAMS = 4
_BY_NAME = {
    "BOOLEAN": pa.bool_(),
    "INTEGER": pa.int64(),
    "FLOAT": pa.float64(),
    "NUMERIC": pa.decimal128(38, 9),
    "BIGNUMERIC": None,
    "STRING": pa.string(),
    "DATE": pa.date32(),
    "DATETIME": WALL_TIME,
    "TIMESTAMP": INSTANT,
}
_AS_TEXT = {"BYTES": "to_hex({})", "GEOGRAPHY": "st_astext({})", "TIME": "cast({} as string)"}


class BigQuery(Remote):
    TITLE = "BigQuery"
    ERRORS = (GoogleAPIError, GoogleAuthError)
    TYPES: ClassVar = {
        pa.bool_(): "bool",
        pa.int64(): "int64",
        pa.float64(): "float64",
        pa.string(): "string",
        pa.date32(): "date",
        # The results' times are in UTC.
        WALL_TIME: "timestamp",
    }

    def __init__(self, credentials: Any, schema: str | None) -> None:
        super().__init__(credentials, schema)
        self._dataset = f"{credentials.database}.{self._schema}"
        self._staged: list[str] = []
        # A profile with its own endpoint must not have its rows fetched from Google's.
        self._may_use_storage = not credentials.api_endpoint

    def identifier(self, name: str) -> str:
        return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"

    @property
    def _schema_sql(self) -> str:
        return ".".join(map(self.identifier, [self._credentials.database, self._schema]))

    def execute(self, sql: str) -> None:
        self._finished(sql)

    def _finished(self, sql: str) -> Any:
        config = QueryJobConfig()
        if most := self._credentials.maximum_bytes_billed:
            config.maximum_bytes_billed = most
        job = self._handle.query(sql, config)
        job.result()
        return job

    def tables(self) -> set[str]:
        try:
            return {table.table_id for table in self._handle.list_tables(self._dataset)}
        except NotFound:
            return set()

    def fields(self, source: str) -> list[Field]:
        rows = self._finished(f"select * from {source} limit 0").result()
        return [self._field(column) for column in rows.schema]

    def _field(self, column: Any) -> Field:
        sql = self.identifier(column.name)
        kind = "ARRAY" if column.mode == "REPEATED" else column.field_type
        if kind in _BY_NAME:
            return Field(column.name, sql, _BY_NAME[kind])
        as_text = _AS_TEXT.get(kind, "nullif(to_json_string({}), 'null')")
        return Field(column.name, as_text.format(sql), pa.string())

    def _stream(self, query: str, schema: pa.Schema, take: Take) -> None:
        for batch in self._batches(self._finished(query)):
            take(pa.Table.from_batches([batch]).rename_columns(schema.names).cast(schema))

    def _batches(self, job: Any) -> Iterator[pa.RecordBatch]:
        if self._may_use_storage:
            reader = BigQueryReadClient(
                credentials=self._handle._credentials,
                client_options={"quota_project_id": self._credentials.quota_project},
            )
            batches = job.result().to_arrow_iterable(reader, max_stream_count=STREAMS)
            try:
                return chain(list(islice(batches, 1)), batches)
            except Forbidden:
                self._may_use_storage = False
                tell("This account may not use BigQuery's Storage API, so rows come more slowly.")
        return chain(job.result().to_arrow_iterable())

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            self._handle.get_dataset(self._dataset)
        except NotFound:
            self._handle.create_dataset(self._dataset, exists_ok=True)
        try:
            yield
        finally:
            while self._staged:
                # It expires anyway.
                with suppress(*self.ERRORS, OSError):
                    self._handle.delete_table(self._staged.pop(), retry=None)

    def stage(self, file: Path) -> str:
        name = staging_name()
        self.execute(
            f"create table {self.table(name)} ({self.definitions(pq.read_schema(file))}) "
            "options (expiration_timestamp = timestamp_add(current_timestamp(), interval 1 day))"
        )
        self._staged.append(f"{self._dataset}.{name}")
        config = LoadJobConfig(source_format="PARQUET", write_disposition="WRITE_APPEND")
        config.schema = self._handle.get_table(self._staged[-1]).schema
        with file.open("rb") as rows:
            self._handle.load_table_from_file(rows, self._staged[-1], job_config=config).result()
        return self.table(name)

    def swap(self, statements: Sequence[str]) -> None:
        self.execute(";\n".join(["begin transaction", *statements, "commit transaction"]))
