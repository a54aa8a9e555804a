"""Warehouses that cannot run the studies. Rows are pulled from them, and results published."""

import importlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from adlift.remote.interface import Field, Remote
from adlift.terminal import CommandError

__all__ = ["REMOTES", "Field", "Remote", "connected"]

REMOTES = {"postgres": "Postgres", "snowflake": "Snowflake", "bigquery": "BigQuery"}
"""By the type of the dbt target, which also names the module and the extra."""


@contextmanager
def connected(credentials: Any, schema: str | None) -> Iterator[Remote]:
    """`credentials` are those of a dbt profile. `schema` is for the results."""
    kind = credentials.type
    try:
        module = importlib.import_module(f"adlift.remote.{kind}")
    except ImportError as error:
        raise CommandError(
            f"the client for {kind} does not load ({error}); install adlift with the extra {kind}"
        ) from error
    with closing(getattr(module, REMOTES[kind])(credentials, schema)) as remote:
        yield remote
