"""Reads result tables, from the target of a dbt project, a DuckDB file or an export folder."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from adlift.remote import REMOTES, Remote, connected
from adlift.terminal import CommandError, one_line
from adlift.user_project import UserProject

Row = dict[str, Any]
Results = dict[str, list[Row]]
"""The rows of each table `adlift_<name>`, by name. A table that is not there has none."""

DEMO_TRUTH = "demo_truth"


def read_export(folder: Path, names: Iterable[str]) -> Results:
    """`folder` is the one in `adlift_export`, or one run within it."""
    # The link is followed once, so that an export that lands meanwhile cannot mix two runs.
    run = (folder / "latest").resolve() if (folder / "latest").exists() else folder.resolve()
    if not (run / "adlift_lift.parquet").is_file():
        raise CommandError(
            f'"{folder}" holds no export; name the folder that the var adlift_export names'
        )
    files = {name: run / f"adlift_{name}.parquet" for name in names}
    present = set(run.iterdir())
    try:
        return {
            name: pq.ParquetFile(file).read().to_pylist() if file in present else []
            for name, file in files.items()
        }
    except (OSError, ValueError) as error:
        raise CommandError(f'cannot read the export in "{run}": {one_line(error)}') from error


def read_project(project: UserProject, schema: str | None, names: Iterable[str]) -> Results:
    credentials = project.profile.credentials
    if credentials.type in REMOTES:
        with connected(credentials, schema) as remote:
            return read_remote(remote, names)
    if credentials.type not in _READERS:
        raise CommandError(
            f"results cannot be read from a target of type {credentials.type}; "
            "choose another with --target, or give --database or --export"
        )
    return _READERS[credentials.type](credentials, schema or credentials.schema, names)


def read_database(path: Path, schema: str | None, names: Iterable[str]) -> Results:
    """Of a DuckDB file that belongs to no dbt project."""
    return _read_file(str(path), None, schema or "main", names, "adlift run")


def read_remote(remote: Remote, names: Iterable[str]) -> Results:
    with remote.explaining(f"cannot read the results in {remote}"), remote.reading():
        present = remote.tables()
        if "adlift_lift" not in present:
            raise CommandError(f"{remote} holds no results; call adlift run first")
        return {
            name: remote.fetch(table).to_pylist() if (table := f"adlift_{name}") in present else []
            for name in names
        }


def _read_duckdb(credentials: Any, schema: str, names: Iterable[str]) -> Results:
    attached = next(
        (db for db in credentials.attach or [] if db.alias == credentials.database), None
    )
    path = attached.path if attached else credentials.path
    if path == ":memory:":
        raise CommandError(
            "the profile's database lives in memory and ends with the run; "
            "give it a path, or set the var adlift_export and use --export"
        )
    return _read_file(path, attached, schema, names, "dbt run")


def _read_file(path: str, attached: Any, schema: str, names: Iterable[str], maker: str) -> Results:
    """`attached` is how a profile attaches it, if one does. The command `maker` fills it."""
    import duckdb

    if ":" not in path and not Path(path).exists():
        raise CommandError(f'there is no database at "{Path(path).resolve()}"; call {maker} first')
    try:
        with duckdb.connect() if attached else duckdb.connect(path, read_only=True) as connection:
            if attached:
                options = {**(attached.options or {}), "read_only": True}
                connection.execute(replace(attached, read_only=False, options=options).to_sql())
                connection.execute(f"use {_quoted(attached.alias)}")
            ((database,),) = connection.execute("select current_database()").fetchall()
            found = connection.execute(
                "select lower(table_schema), table_name from information_schema.tables "
                "where table_catalog = ? and starts_with(table_name, 'adlift_')",
                [database],
            ).fetchall()
            if (schema.lower(), "adlift_lift") not in found:
                raise CommandError(_not_in_schema(path, schema, found, maker))

            def rows(name: str) -> list[Row]:
                place = _schema_of(name, schema)
                if (place.lower(), f"adlift_{name}") not in found:
                    return []
                table = ".".join(map(_quoted, (database, place, f"adlift_{name}")))
                return list(connection.sql(f"select * from {table}").to_arrow_table().to_pylist())

            return {name: rows(name) for name in names}
    except duckdb.Error as error:
        if "lock" in str(error).lower().split():
            raise CommandError(
                f'"{path}" is locked by another program, probably a run; '
                "wait for it to end, or read an export with --export"
            ) from error
        raise CommandError(f'cannot read "{path}": {one_line(error)}') from error


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _read_spark(credentials: Any, schema: str, names: Iterable[str]) -> Results:
    from dbt.adapters.adlift_spark.connections import start_session
    from dbt_common.exceptions import DbtBaseException

    if credentials.path and not Path(credentials.path).expanduser().exists():
        raise CommandError(f'there are no tables at "{credentials.path}"; call dbt run first')
    try:
        spark = start_session(credentials)
    except DbtBaseException as error:
        raise CommandError(one_line(error)) from error

    def rows(name: str) -> list[Row]:
        table = f"`{_schema_of(name, schema)}`.adlift_{name}"
        return spark.table(table).toArrow().to_pylist() if spark.catalog.tableExists(table) else []

    return {name: rows(name) for name in names}


def _schema_of(name: str, schema: str) -> str:
    return f"{schema}_adlift_work" if name == DEMO_TRUTH else schema


def _not_in_schema(path: str, schema: str, tables: list[tuple[str, str]], maker: str) -> str:
    others = sorted(place for place, table in tables if table == "adlift_lift")
    remedy = f"there are some in {', '.join(others)}: give --target or --schema"
    return f'the schema {schema} of "{path}" holds no results; ' + (
        remedy if others else f"call {maker} first"
    )


_READERS: dict[str, Callable[[Any, str, Iterable[str]], Results]] = {
    "duckdb": _read_duckdb,
    "adlift_spark": _read_spark,
}
