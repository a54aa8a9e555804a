"""Starts the Snowflake emulator, in its own environment, with a stand-in for what it lacks:
several statements in one request.

It is ours, so it shows that adlift's request makes sense, and not that Snowflake takes it.
"""

from fakesnow.cli import main
from fakesnow.engine import Session

execute_one = Session.execute


def execute(session, command, params=None):
    statements = command.split(";\n") if command.startswith("begin;") else [command]
    return [execute_one(session, statement, params) for statement in statements][-1]


Session.execute = execute
main()
