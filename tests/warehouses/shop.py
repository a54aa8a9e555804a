"""A user's dbt project, whose target `prod` is the warehouse under test."""

import os
import subprocess
from contextlib import contextmanager

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import yaml

from adlift.remote import connected
from adlift.remote.publishing import saved
from adlift.user_project import UserProject
from harness.project import DBT, ROOT

TABLES = ["customers", "users", "activity", "impressions", "outcomes", "audiences", "missing"]
AS_USERS_HAVE_IT = {"PYTHONDONTWRITEBYTECODE": ""}


class Shop:
    def __init__(self, folder, target):
        self.folder, self.target = folder / "my shop", target
        self.temporary = folder / "temporary files"
        self.temporary.mkdir()
        project = {"name": "shop", "profile": "shop"}
        self.write("dbt_project.yml", project | {"flags": {"send_anonymous_usage_stats": False}})
        self.write("profiles.yml", {"shop": {"target": "prod", "outputs": {"prod": target}}})
        tables = [{"name": name} for name in TABLES]
        self.write("models/sources.yml", {"sources": [{"name": "crm", "tables": tables}]})

    def write(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else yaml.safe_dump(content)
        (self.folder / name).write_text(text)

    def start(self, *arguments, program="adlift", **environment):
        return subprocess.Popen(
            [DBT.with_name(program), *arguments],
            cwd=self.folder,
            env=os.environ | {"TMPDIR": str(self.temporary), **AS_USERS_HAVE_IT} | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def call(self, *arguments, fails=False, **options):
        process = self.start(*arguments, **options)
        output = process.communicate()[0]
        assert bool(process.returncode) == fails, output
        assert "Traceback" not in output, output
        assert self.target.get("password", self.target.get("token")) not in output
        return output

    def run(self, variables, *arguments, **options):
        self.write("studies.yml", variables)
        return self.call("run", "studies.yml", "--target", "prod", *arguments, **options)

    def run_on_files(self, variables):
        """All its results, by name."""
        self.write("files.yml", variables)
        database = self.folder.with_name("files.duckdb")
        database.unlink(missing_ok=True)
        self.call("run", "files.yml", "--database", database)
        with duckdb.connect(database) as session:
            return {name: session.table(name).to_arrow_table() for name in RESULTS}

    @contextmanager
    def connected(self, schema=None):
        project = UserProject(self.folder, {"profiles_dir": str(self.folder)})
        with connected(project.profile.credentials, schema) as remote:
            yield remote

    def results(self, schema=None):
        with self.connected(schema) as remote:
            return {name: remote.fetch(name) for name in RESULTS}

    def load(self, name, file):
        """Parquet, as the source `name`."""
        with self.connected("crm") as remote:
            rows = pq.read_table(file).to_reader()
            with remote.writing():
                staged = remote.stage(saved(rows, self.folder.with_name("loaded.parquet")))
                remote.execute(f"create table {remote.table(name)} as select * from {staged}")
        return {"source": "crm", "table": name}


RESULTS = sorted(path.stem for path in (ROOT / "models/results").glob("*.sql"))


def assert_same_results(found, expected):
    """To 1e-9, in every table and column but those that tell runs apart."""
    assert expected["adlift_lift"]["amplifier"].null_count < len(expected["adlift_lift"])
    for name in RESULTS:
        frames = []
        for results in (found, expected):
            frame = results[name].to_pandas()
            frame = frame.drop(columns=["run_id", "run_at", "settings_hash"], errors="ignore")
            keys = frame.select_dtypes(exclude="float").join(frame.select_dtypes("float").round(6))
            frames.append(frame.loc[keys.sort_values(list(keys)).index].reset_index(drop=True))
        pd.testing.assert_frame_equal(*frames, check_dtype=False, rtol=1e-9, atol=1e-9, obj=name)
