"""Reads result tables, from the warehouse of a dbt project or from an export folder."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

Row = dict[str, Any]
Results = dict[str, list[Row]]
"""The rows of each table `adlift_<name>`, by name. A table that is not there has none."""

DEMO_TRUTH = "demo_truth"


class ResultsError(Exception):
    """Why there is nothing to show, in a sentence for the user."""


def read_export(folder: Path, names: Iterable[str]) -> Results:
    """`folder` is the one in `adlift_export`, or one run within it."""
    # The link is followed once, so that an export that lands meanwhile cannot mix two runs.
    run = (folder / "latest").resolve() if (folder / "latest").exists() else folder.resolve()
    if not (run / "adlift_lift.parquet").is_file():
        raise ResultsError(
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
        raise ResultsError(f'cannot read the export in "{run}": {_one_line(error)}') from error


def read_project(dbt_options: dict[str, str], schema: str | None, names: Iterable[str]) -> Results:
    """`dbt_options` are dbt's own: project_dir, profiles_dir, profile, target and vars."""
    credentials = _credentials(dbt_options)
    if credentials.type not in _READERS:
        raise ResultsError(
            f"results cannot be read from a target of type {credentials.type}; "
            "choose another with --target, or read an export with --export"
        )
    return _READERS[credentials.type](credentials, schema or credentials.schema, names)


def _credentials(dbt_options: dict[str, str]) -> Any:
    # dbt takes seconds to import, and an export does not need it.
    from click import ClickException
    from dbt.cli.flags import Flags
    from dbt.cli.types import Command
    from dbt.config.runtime import load_profile
    from dbt.flags import set_flags
    from dbt_common.context import set_invocation_context
    from dbt_common.exceptions import DbtBaseException

    set_invocation_context(os.environ)
    try:
        flags = Flags.from_dict(Command.RUN, dbt_options)
        set_flags(flags)  # type: ignore[no-untyped-call]
        if not Path(flags.PROJECT_DIR, "dbt_project.yml").is_file():
            raise ResultsError(
                f'"{flags.PROJECT_DIR}" is not a dbt project; call adlift in yours, '
                "or give --project-dir or --export"
            )
        profile = load_profile(str(flags.PROJECT_DIR), flags.VARS, flags.PROFILE, flags.TARGET)
    except ClickException as error:
        raise ResultsError(
            f"dbt cannot find a project and its profile ({_one_line(error)}); "
            "call adlift where you call dbt, or give --project-dir and --profiles-dir, or --export"
        ) from error
    except DbtBaseException as error:
        raise ResultsError(f"dbt cannot load the profile: {_one_line(error)}") from error
    return profile.credentials


def _read_duckdb(credentials: Any, schema: str, names: Iterable[str]) -> Results:
    import duckdb

    attached = next(
        (db for db in credentials.attach or [] if db.alias == credentials.database), None
    )
    path = attached.path if attached else credentials.path
    if path == ":memory:":
        raise ResultsError(
            "the profile's database lives in memory and ends with the run; "
            "give it a path, or set the var adlift_export and use --export"
        )
    if ":" not in path and not Path(path).exists():
        raise ResultsError(f'there is no database at "{Path(path).resolve()}"; call dbt run first')
    try:
        with duckdb.connect() if attached else duckdb.connect(path, read_only=True) as connection:
            if attached:
                options = {**(attached.options or {}), "read_only": True}
                connection.execute(replace(attached, read_only=False, options=options).to_sql())
            found = connection.execute(
                "select lower(table_schema), table_name from information_schema.tables "
                "where table_catalog = ? and starts_with(table_name, 'adlift_')",
                [credentials.database],
            ).fetchall()
            if (schema.lower(), "adlift_lift") not in found:
                raise ResultsError(_not_in_schema(path, schema, found))

            def rows(name: str) -> list[Row]:
                place = _schema_of(name, schema)
                if (place.lower(), f"adlift_{name}") not in found:
                    return []
                parts = (credentials.database, place, f"adlift_{name}")
                table = ".".join('"' + part.replace('"', '""') + '"' for part in parts)
                return list(connection.sql(f"select * from {table}").to_arrow_table().to_pylist())

            return {name: rows(name) for name in names}
    except duckdb.Error as error:
        if "lock" in str(error).lower().split():
            raise ResultsError(
                f'"{path}" is locked by another program, probably a dbt run; '
                "wait for it to end, or read an export with --export"
            ) from error
        raise ResultsError(f'cannot read "{path}": {_one_line(error)}') from error


def _read_spark(credentials: Any, schema: str, names: Iterable[str]) -> Results:
    from dbt.adapters.adlift_spark.connections import start_session
    from dbt_common.exceptions import DbtBaseException

    if credentials.path and not Path(credentials.path).expanduser().exists():
        raise ResultsError(f'there are no tables at "{credentials.path}"; call dbt run first')
    try:
        spark = start_session(credentials)
    except DbtBaseException as error:
        raise ResultsError(_one_line(error)) from error

    def rows(name: str) -> list[Row]:
        table = f"`{_schema_of(name, schema)}`.adlift_{name}"
        return spark.table(table).toArrow().to_pylist() if spark.catalog.tableExists(table) else []

    return {name: rows(name) for name in names}


def _schema_of(name: str, schema: str) -> str:
    return f"{schema}_adlift_work" if name == DEMO_TRUTH else schema


def _not_in_schema(path: str, schema: str, tables: list[tuple[str, str]]) -> str:
    others = sorted(place for place, table in tables if table == "adlift_lift")
    remedy = f"there are some in {', '.join(others)}: give --target or --schema"
    return f'the schema {schema} of "{path}" holds no results; ' + (
        remedy if others else "call dbt run first"
    )


def _one_line(error: Exception) -> str:
    return " ".join(str(getattr(error, "msg", error)).split()).rstrip(".")


_READERS: dict[str, Callable[[Any, str, Iterable[str]], Results]] = {
    "duckdb": _read_duckdb,
    "adlift_spark": _read_spark,
}
