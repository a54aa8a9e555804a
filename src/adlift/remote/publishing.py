"""Moves a run's results into a warehouse. No table is ever dropped, so views and grants stay."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from adlift.remote.interface import WALL_TIME, Remote


def publish(
    remote: Remote,
    results: Mapping[str, pa.RecordBatchReader],
    history: str,
    kept: Sequence[str],
    folder: Path,
) -> None:
    """The result `history` gains its rows. The others are replaced, but for the studies `kept`."""
    files = {name: saved(rows, folder / f"{name}.parquet") for name, rows in results.items()}
    study, run_id = map(remote.own_name, ["study", "run_id"])
    with remote.writing():
        is_replaced = "true"
        if kept:
            names = saved(pa.table({"study": kept}).to_reader(), folder / "kept.parquet")
            is_replaced = (
                f"{study} is null or {study} not in (select {study} from {remote.stage(names)})"
            )
        statements = []
        for name, file in files.items():
            table = remote.table(name)
            # A client may send the swap again when it has missed the answer.
            is_new = f"{run_id} not in (select {run_id} from {table} where {run_id} is not null)"
            if name != history:
                statements.append(f"delete from {table} where {is_replaced}")
            if pq.read_metadata(file).num_rows:
                columns = ", ".join(map(remote.own_name, pq.read_schema(file).names))
                statements.append(
                    f"insert into {table} ({columns}) select {columns} from {remote.stage(file)}"
                    + (f" where {is_new}" if name == history else "")
                )
        present = remote.tables()
        for name, file in files.items():
            _make_room(remote, name, pq.read_schema(file), name in present)
        remote.swap(statements)


def _make_room(remote: Remote, name: str, schema: pa.Schema, exists: bool) -> None:
    """A column that only the warehouse's table has stays, and is NULL in the new rows."""
    table = remote.table(name)
    if not exists:
        remote.execute(f"create table if not exists {table} ({remote.definitions(schema)})")
        return
    present = {field.name for field in remote.result_fields(name)}
    if missing := [field for field in schema if field.name not in present]:
        remote.add_columns(table, pa.schema(missing))


def saved(rows: pa.RecordBatchReader, file: Path) -> Path:
    """As Parquet, in the few types that every warehouse is given."""
    schema = pa.schema((field.name, _published_type(field.type)) for field in rows.schema)
    with pq.ParquetWriter(file, schema) as writer:
        for batch in rows:
            writer.write_batch(batch.cast(schema))
    return file


def _published_type(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_integer(kind) or (pa.types.is_decimal(kind) and kind.scale == 0):
        return pa.int64()
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return pa.float64()
    if pa.types.is_large_string(kind) or pa.types.is_dictionary(kind):
        return pa.string()
    return WALL_TIME if pa.types.is_timestamp(kind) else kind
