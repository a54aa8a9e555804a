"""Runs dbt as a user would, with everything that it writes kept in one folder."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import duckdb
import pandas as pd

from harness.warm import run_dbt

ROOT = Path(__file__).resolve().parents[1]
DBT = Path(sys.executable).with_name("dbt")

Variables = dict[str, Any]


@dataclass
class Project:
    folder: Path
    environment: dict[str, str] = field(default_factory=dict)
    checkout: Path | None = None
    """Another version of adlift, with its own .venv."""
    is_warm: ClassVar[bool] = False
    """Whether plain runs skip the imports. Tests do; a benchmark times the whole command."""

    @property
    def database(self) -> Path:
        return self.folder / "adlift.duckdb"

    def save(self, name: str, table: pd.DataFrame) -> dict[str, str]:
        """Write a table as Parquet, and return the relation that names it."""
        path = self.folder / f"{name}.parquet"
        table.to_parquet(path, index=False)
        return {"path": str(path)}

    def start(self, *arguments: str, variables: Variables | str | None) -> subprocess.Popen[str]:
        """`variables` is a dict or YAML; none runs the demo."""
        dbt = self.checkout / ".venv/bin/dbt" if self.checkout else DBT
        return subprocess.Popen(
            [dbt, *arguments, *_as_option(variables)],
            cwd=self.checkout or ROOT,
            env=self._environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def dbt(
        self, *arguments: str, variables: Variables | str | None = None, fails: bool = False
    ) -> str:
        """Run a dbt command, which must succeed unless it `fails`, and return what it printed."""
        if self.is_warm and not self.environment:
            code, output = run_dbt([*arguments, *_as_option(variables)], ROOT, self._environment())
        else:
            process = self.start(*arguments, variables=variables)
            output, code = process.communicate()[0], process.returncode
        if bool(code) != fails:
            raise RuntimeError(f"dbt exited with {code}:\n{output[-6000:]}")
        return output

    def adlift(self, *arguments: str | Path) -> str:
        """Run the `adlift` command, which must succeed, and return what it printed."""
        command = [DBT.with_name("adlift"), *arguments]
        return subprocess.check_output(command, cwd=ROOT, env=self._environment(), text=True)

    def run(self, studies: list[Variables], **variables: Any) -> str:
        return self.dbt("run", variables={"adlift_studies": studies, **variables})

    def build(self, studies: list[Variables], **variables: Any) -> str:
        return self.dbt("build", variables={"adlift_studies": studies, **variables})

    def compile(
        self, templates: dict[str, str], variables: Variables | None = None
    ) -> dict[str, str]:
        """The SQL of each Jinja template, from one call of dbt."""
        joined = "".join(f"<<<{template}>>>" for template in templates.values())
        output = self.dbt("compile", "--quiet", "--inline", joined, variables=variables)
        return dict(zip(templates, re.findall("<<<(.*?)>>>", output, re.DOTALL), strict=True))

    def query(self, sql: str) -> pd.DataFrame:
        with duckdb.connect(self.database, read_only=True) as connection:
            return connection.sql(sql).df()

    def table(self, name: str, **equal: Any) -> pd.DataFrame:
        """The rows of the result table `adlift_<name>` whose columns have the given values."""
        rows = self.query(f"select * from adlift_{name}")
        for column, value in equal.items():
            rows = rows[rows[column] == value]
        return rows.reset_index(drop=True)

    def row(self, name: str, **equal: Any) -> Any:
        """As `table`, where exactly one row must match."""
        rows = self.table(name, **equal)
        if len(rows) != 1:
            raise LookupError(f"{len(rows)} rows of adlift_{name} match {equal}")
        return rows.iloc[0]

    def _environment(self) -> dict[str, str]:
        return {
            **os.environ,
            "ADLIFT_DATABASE": str(self.database),
            "DBT_TARGET_PATH": str(self.folder / "target"),
            "DBT_LOG_PATH": str(self.folder / "logs"),
            "DBT_USE_COLORS": "false",
            **self.environment,
        }


def _as_option(variables: Variables | str | None) -> list[str]:
    return [
        "--vars",
        variables if isinstance(variables, str) else json.dumps(variables or {}, default=str),
    ]
