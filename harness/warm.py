"""Runs dbt in a fork of a process that has warmed it up, to spare the tests that time."""

import gc
import multiprocessing
import os
import tempfile
from pathlib import Path

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["harness.warmed"])


def run_dbt(arguments: list[str], folder: Path, environment: dict[str, str]) -> tuple[int, str]:
    """The exit code, and what it printed."""
    with tempfile.NamedTemporaryFile("r") as output:
        process = _FORKS.Process(target=_run, args=(arguments, folder, environment, output.name))
        process.start()
        process.join()
        return process.exitcode or 0, output.read()


def _run(arguments: list[str], folder: Path, environment: dict[str, str], output: str) -> None:
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import cli

    gc.freeze()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for stream in (1, 2):
        os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND), stream)
    try:
        cli(arguments, prog_name="dbt")
    finally:
        # A fork runs no exit handlers.
        DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]
