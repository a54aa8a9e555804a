"""The dbt project and virtual environment of docs/install.md, outside this checkout."""

import json
import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
from pathlib import Path

import duckdb

from harness.project import ROOT
from tests.tables import base_table

MANUAL = (ROOT / "docs" / "install.md").read_text()
PATH_IN_MANUAL = "/path/to/adlift"
PROFILES = """
shop:
  target: dev
  outputs:
    dev: {type: duckdb, path: "{{ env_var('SHOP_FILE') }}", schema: Analytics, threads: 2}
    prod: {type: duckdb, path: "{{ env_var('SHOP_FILE') }}", schema: prod}
"""
SOURCES = "sources: [{name: crm, schema: crm, tables: [{name: customers}]}]"


def examples(language):
    return re.findall(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def publish(folder):
    """A git repository of the working tree, uncommitted changes included."""
    for name in ["macros", "models", "python_models", "seeds", "spark_adapter", "src", "tests/dbt"]:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ["dbt_project.yml", "pyproject.toml", "README.md", "LICENSE"]:
        shutil.copy(ROOT / name, folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in [["init", "-b", "main"], ["add", "."], [*author, "commit", "-m", "Publish"]]:
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return folder


class Consumer:
    """With `offline`, dependencies are borrowed from the environment that runs the tests."""

    def __init__(self, folder, repository, offline):
        self.folder = folder / "my shop"
        self.venv = folder / "venv"
        self.database = folder / "warehouse.duckdb"
        self.repository = str(repository)
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("DBT_", "ADLIFT_", "PYTHONPATH"))
        }
        self.environment = inherited | {
            "PATH": f"{self.venv / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "DBT_PROFILES_DIR": str(folder),
            "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
            "DBT_USE_COLORS": "false",
            "SHOP_FILE": str(self.database),
        }
        subprocess.run([sys.executable, "-m", "venv", self.venv], check=True)
        if offline:
            self._borrow_dependencies()
        else:
            # From 1.12.1 dbt's install downloads a binary, which closed networks refuse.
            (folder / "constraints.txt").write_text("dbt-core-experimental-parser==2.0.0a4")
            earlier = self.environment.get("PIP_CONSTRAINT", "")
            self.environment["PIP_CONSTRAINT"] = f"{earlier} {folder / 'constraints.txt'}".strip()

        (folder / "profiles.yml").write_text(PROFILES)
        self.write("models/sources.yml", SOURCES)
        self.write("models/customers.sql", "select * from {{ source('crm', 'customers') }}")
        for example in examples("yaml") + examples("sql"):
            self.write(example.split()[1], example.replace(PATH_IN_MANUAL, self.repository))
        with duckdb.connect(self.database) as connection:
            connection.execute("create schema crm")
            connection.from_df(base_table().assign(clicked=0)).create("crm.customers")

    @property
    def site_packages(self):
        return Path(sysconfig.get_path("purelib", vars={"base": self.venv}))

    def _borrow_dependencies(self):
        # The borrowed folder's own .pth files are not read, so the editable adlift stays out.
        (self.site_packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
        dbt = self.venv / "bin" / "dbt"
        dbt.write_text(f"#!{self.venv}/bin/python\nfrom dbt.cli.main import cli\ncli()\n")
        dbt.chmod(0o755)
        # pip reads the last as "build isolation: 0".
        self.environment |= {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "0"}

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def shell(self, commands, fails=False):
        done = subprocess.run(
            ["sh", "-ec", commands.replace(PATH_IN_MANUAL, self.repository)],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert bool(done.returncode) == fails, done.stdout[-6000:]
        return done.stdout

    def query(self, sql):
        with duckdb.connect(self.database, read_only=True) as connection:
            return connection.sql(sql).fetchall()

    def artifact(self, name):
        return json.loads((self.folder / "target" / f"{name}.json").read_text())
