"""Starts the Snowflake emulator, in its own environment, with stand-ins for what it lacks.

They are ours, so they show that adlift's requests make sense, and not that Snowflake takes them:
several statements in one request, finding the columns of a temporary table to copy into, and
sending a NULL timestamp.
"""

import pyarrow as pa
from fakesnow import arrow, copy_into
from fakesnow.cli import main
from fakesnow.cursor import FakeSnowflakeCursor

execute_one, without_nulls = FakeSnowflakeCursor.execute, arrow.timestamp_to_sf_struct


def execute(cursor, command, *arguments, **options):
    for statement in command.split(";\n") if command.startswith("begin;") else [command]:
        execute_one(cursor, statement, *arguments, **options)
    return cursor


def describe_table(table, connection, *_):
    return [row[:2] for row in connection.execute(f"describe {table.sql('duckdb')}").fetchall()]


def with_nulls(times):
    parts = without_nulls(times)
    is_null = pa.array(times.is_null().to_pylist(), pa.bool_())
    return pa.StructArray.from_arrays(parts.flatten(), fields=list(parts.type), mask=is_null)


arrow.timestamp_to_sf_struct = with_nulls
FakeSnowflakeCursor.execute, copy_into._describe_table = execute, describe_table
main()
