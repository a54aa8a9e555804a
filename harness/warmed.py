"""Importing this does all that every dbt run repeats: its imports, its schemas, and parsing and
compiling templates. It opens no database, so the process is safe to fork."""

import os
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from dbt.cli.main import dbtRunner
from dbt_common.clients import agate_helper, jinja
from dbt_common.tests import enable_test_caching

_compile = jinja.MacroFuzzEnvironment.compile


@cache
def _compiled(is_native: bool, source: str) -> Any:
    return _compile(jinja.get_environment(native=is_native), source)


def _compile_once(environment: Any, source: str) -> Any:
    return _compiled(isinstance(environment, jinja.NativeSandboxEnvironment), source)


def _warm_up() -> None:
    for stage in ("plans", "propensity", "triggers", "portfolio"):
        import_module(f"adlift.stages.{stage}")
    import_module("dbt.task.build")
    enable_test_caching()
    jinja.MacroFuzzEnvironment.compile = _compile_once  # type: ignore[assignment]
    # Each statement makes one, and with it a parser of dates.
    agate_helper.empty_table = cache(agate_helper.empty_table)

    root = str(Path(__file__).resolve().parents[1])
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ADLIFT_DATABASE"] = ":memory:"
        places = {"project-dir": root, "profiles-dir": root, "target-path": folder}
        options = [f"--{name}={place}" for name, place in places.items()]
        # The static parser would start threads, for which a fork then waits forever.
        quiet = [
            "--no-static-parser",
            "--log-level=none",
            "--log-level-file=none",
            f"--log-path={folder}",
        ]
        manifest: Any = dbtRunner().invoke(["parse", *options, *quiet]).result
    for macro in manifest.macros.values():
        _compiled(False, macro.macro_sql)


_warm_up()
