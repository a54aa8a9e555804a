"""A run for a warehouse without Python models: pull, run on DuckDB, publish."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

from adlift.export_folder import new_run
from adlift.remote import Remote, connected
from adlift.remote.publishing import publish
from adlift.report.results import Results, read_remote
from adlift.running.dbt_calls import Dbt
from adlift.running.needs import needs_of
from adlift.running.pulling import download, localised, plan_pulls
from adlift.running.variables import Variables, invocation_of
from adlift.settings.fingerprint import settings_hash
from adlift.stages.publish import HISTORY
from adlift.staging.invocation import Invocation
from adlift.terminal import tell
from adlift.user_project import UserProject
from adlift.warehouse import Row
from adlift.warehouse.duckdb import DuckDB


def run_beside(
    dbt: Dbt, project: UserProject, schema: str | None, variables: Variables, shown: Iterable[str]
) -> Results:
    """Returns the results `shown`, as the warehouse then holds them."""
    run, credentials = invocation_of(variables), project.profile.credentials
    local, database = variables, dbt.scratch / "adlift.duckdb"
    if needs := [need for need in needs_of(run.settings) if need.relation.path is None]:
        tell(f"Pulling the inputs from the target {project.profile.target_name}")
        manifest = dbt.parse(project, variables)
        with (
            connected(credentials, schema) as remote,
            remote.explaining(f"cannot read from {remote.TITLE}"),
            remote.reading(),
        ):
            pulls = plan_pulls(remote, manifest, needs, dbt.scratch)
            local = localised(variables, pulls)
            download(remote, pulls)

    # The export must hold the warehouse's history, so it is made from there.
    dbt.run_embedded(local, database, "--exclude=adlift_int_exports")

    # A connection that had waited for the fits might have been dropped.
    with duckdb.connect(database) as session, connected(credentials, schema) as remote:
        tell(f"Publishing to {remote}")
        published = DuckDB(session, tell).query("from main_adlift_work.adlift_int_publication")
        _restore_hashes(session, run)
        results = {row["result"]: _rows(session, row["relation"]) for row in published}
        with remote.explaining(f"publishing to {remote} failed, and no result is half replaced"):
            publish(remote, results, HISTORY, run.kept, dbt.scratch)
        _export(remote, [row for row in published if row["export_folder"]])
        return read_remote(remote, shown)


def _rows(session: duckdb.DuckDBPyConnection, table: str) -> pa.RecordBatchReader:
    return DuckDB(session.cursor(), tell).stream(table)


def _restore_hashes(session: duckdb.DuckDBPyConnection, run: Invocation) -> None:
    """The run hashed settings that name the pulled files, whose paths are new each night."""
    for study in run.settings.refreshed:
        session.execute(
            f"update {HISTORY} set settings_hash = ? where study = ?",
            [settings_hash(study, run.given_studies[study.name]), study.name],
        )


def _export(remote: Remote, exported: Sequence[Row]) -> None:
    if not exported:
        return
    folder = Path(exported[0]["export_folder"]).expanduser()
    with (
        remote.explaining("the results are published, but not exported"),
        remote.reading(),
        new_run(folder, exported[0]["run_id"]) as files,
    ):
        for name in (row["result"] for row in exported):
            file = files / f"{name}.parquet"
            remote.download(remote.table(name), remote.result_fields(name), file)
    tell(f"  exported the results to {folder / 'latest'}")
