"""Starts the Snowflake emulator, in its own environment, with stand-ins for what it lacks.

They are ours, so they show that adlift's requests make sense, and not that Snowflake takes them:
several statements in one request, and finding the columns of a temporary table to copy into.
"""

from fakesnow import copy_into
from fakesnow.cli import main
from fakesnow.cursor import FakeSnowflakeCursor

execute_one = FakeSnowflakeCursor.execute


def execute(cursor, command, *arguments, **options):
    for statement in command.split(";\n") if command.startswith("begin;") else [command]:
        execute_one(cursor, statement, *arguments, **options)
    return cursor


def describe_table(table, connection, *_):
    return [row[:2] for row in connection.execute(f"describe {table.sql('duckdb')}").fetchall()]


FakeSnowflakeCursor.execute, copy_into._describe_table = execute, describe_table
main()
