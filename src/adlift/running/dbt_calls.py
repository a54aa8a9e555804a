"""Calls dbt in this process, and turns its hundred lines into a few."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from adlift.running.variables import Variables
from adlift.terminal import CommandError, one_line, tell
from adlift.user_project import UserProject

_LIBRARY = Path(__file__).parents[1]
# A wheel carries the project. In a checkout it is the repository itself.
PROJECT = _LIBRARY / "project" if (_LIBRARY / "project").is_dir() else _LIBRARY.parents[1]
STEPS = {
    "adlift_stg_plans": "Reading the inputs",
    "adlift_int_units": "Choosing whom to compare",
    "adlift_int_propensity_models": "Fitting the models",
    "adlift_int_verdicts": "Checking the estimates",
}


@dataclass(frozen=True)
class Dbt:
    scratch: Path
    """For all that dbt writes."""
    is_verbose: bool

    def run_embedded(self, variables: Variables, database: Path, *arguments: str) -> None:
        """adlift's own project, on a DuckDB file."""
        where = [f"--project-dir={PROJECT}", f"--profiles-dir={Path(__file__).parent}"]
        with _environment_of_embedded(database):
            self._run([*where, *arguments], variables)

    def run_in(self, project: UserProject, variables: Variables) -> None:
        """adlift as a package of the user's project."""
        if not self._run([*project.arguments, "--select=package:adlift"], variables):
            raise CommandError(
                "this dbt project does not install adlift; add it to packages.yml and call "
                "dbt deps, or run on files alone with --database adlift.duckdb"
            )

    def parse(self, project: UserProject, variables: Variables) -> Any:
        """The manifest of the user's project."""
        # The package, if it is installed, would refuse studies on this target.
        return self._call(["parse", *project.arguments], variables | {"adlift_studies": []})

    def _run(self, arguments: Sequence[str], variables: Variables) -> int:
        """The number of models that were run."""
        from dbt.adapters.duckdb.connections import DuckDBConnectionManager

        # dbt imports each Python model from a temporary file, and leaves its bytecode behind.
        usual, tempfile.tempdir = tempfile.tempdir, str(self.scratch)
        try:
            return len(self._call(["run", *arguments], variables).results)
        finally:
            tempfile.tempdir = usual
            # dbt would hold the file until the process ends.
            DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call, unused-ignore]

    def _call(self, arguments: Sequence[str], variables: Variables) -> Any:
        from dbt.cli.main import dbtRunner

        outcome = dbtRunner(callbacks=[] if self.is_verbose else [_tell_progress]).invoke(
            [
                *arguments,
                f"--vars={yaml.safe_dump(variables, sort_keys=False)}",
                f"--target-path={self.scratch / 'target'}",
                f"--log-path={self.scratch / 'logs'}",
                f"--log-level={'info' if self.is_verbose else 'none'}",
                "--log-level-file=none",
                "--no-partial-parse",
                "--no-write-json",
                "--no-send-anonymous-usage-stats",
            ]
        )
        if isinstance(outcome.exception, KeyboardInterrupt):
            raise outcome.exception
        if not outcome.success:
            raise CommandError(_cause(outcome))
        return outcome.result


def _tell_progress(event: Any) -> None:
    if event.info.name == "NodeStart" and event.data.node_info.node_name in STEPS:
        tell(STEPS[event.data.node_info.node_name])
    elif event.info.name == "AdapterEventInfo" and event.data.name == "adlift":
        tell(f"  {event.data.base_msg}")


def _cause(outcome: Any) -> str:
    failures = [
        (f"dbt failed in {result.node.name}", result.message)
        for result in getattr(outcome.result, "results", [])
        if result.status == "error"
    ]
    place, cause = failures[0] if failures else ("dbt stopped", outcome.exception)
    if ours := re.search("adlift: (.*)", str(cause)):
        return one_line(ours[1])
    return f"{place}: {one_line(cause)}"


@contextmanager
def _environment_of_embedded(database: Path) -> Iterator[None]:
    """DBT_TARGET, DBT_DEFER and the like are meant for the user's own project. dbt would read
    them again from a `.env`."""
    before = dict(os.environ)
    for name in before:
        if name.startswith("DBT_"):
            del os.environ[name]
    own = {"ADLIFT_DATABASE": str(database), "PYTHON_DOTENV_DISABLED": "1"}
    os.environ.update(own)
    try:
        yield
    finally:
        for name in own:
            del os.environ[name]
        os.environ.update(before)
