"""Decides where the studies run, and runs them."""

from collections.abc import Iterable
from pathlib import Path

from adlift.mistakes import MistakeError
from adlift.remote import REMOTES
from adlift.report.results import Results, read_database, read_project
from adlift.running.dbt_calls import Dbt
from adlift.running.needs import needs_of
from adlift.running.rehearsal import rehearse
from adlift.running.round_trip import run_beside
from adlift.running.scratch import scratch_folder
from adlift.running.variables import Variables, invocation_of
from adlift.terminal import CommandError, tell
from adlift.user_project import UserProject


def run_studies(
    variables: Variables,
    home: UserProject | Path,
    schema: str | None,
    shown: Iterable[str],
    is_verbose: bool,
) -> Results:
    """`home` gets the results: a project's target, or a DuckDB file. Returns those `shown`."""
    rehearse(variables)
    with scratch_folder() as scratch:
        dbt = Dbt(scratch, is_verbose)
        if isinstance(home, Path):
            refuse_dbt_names(variables)
            if schema:
                raise CommandError("--schema is for a dbt project's target; leave it out")
            if not home.parent.is_dir():
                raise CommandError(f'there is no folder "{home.parent}" for the database')
            tell(f"Running the studies in {home}")
            dbt.run_embedded(variables, home)
            return read_database(home, None, shown)
        if kind_of(home) in REMOTES:
            return run_beside(dbt, home, schema, variables, shown)
        tell(f"Running the studies in the target {home.profile.target_name}")
        dbt.run_in(home, variables)
        return read_project(home, schema, shown)


def kind_of(project: UserProject) -> str:
    """The type of its target, which must be one that the command serves."""
    kind: str = project.profile.credentials.type
    if kind == "adlift_spark":
        raise CommandError('on Spark, call dbt run --vars "$(cat studies.yml)" instead')
    if kind not in ("duckdb", *REMOTES):
        raise CommandError(
            f"the target {project.profile.target_name} is of type {kind}, and adlift serves only "
            f"duckdb, {', '.join(REMOTES)}; to run on files, give --database adlift.duckdb"
        )
    return kind


def refuse_dbt_names(variables: Variables) -> None:
    for need in needs_of(invocation_of(variables).settings):
        if need.relation.path is None:
            raise MistakeError(
                need.place,
                "a source or a ref needs its dbt project; call adlift there, without --database, "
                "or give --project-dir",
            )
