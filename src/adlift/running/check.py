"""`adlift check`: proves an account by a small round trip, and the settings on no rows."""

import datetime as dt
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from adlift.remote import REMOTES, Remote, connected
from adlift.remote.publishing import publish
from adlift.running.dbt_calls import Dbt
from adlift.running.needs import needs_of
from adlift.running.pulling import localised, plan_pulls
from adlift.running.rehearsal import rehearse
from adlift.running.run import kind_of, refuse_dbt_names
from adlift.running.scratch import scratch_folder
from adlift.running.variables import Variables, invocation_of
from adlift.terminal import CommandError, show
from adlift.user_project import UserProject

# One column of each type that the results have, with the values that loaders get wrong.
SAMPLE = pa.table(
    {
        "study": ["kept", "replaced", "replaced"],
        "run_id": ["first"] * 3,
        "group": ['it\'s "né" \\N, 5%\n終', "", None],
        "amplifier": [0.1 + 0.2, -1e-05, None],
        "users": [2**53 + 1, 0, None],
        "is_constant": [True, False, None],
        "first_day": [dt.date(2026, 3, 29), dt.date(1999, 12, 31), None],
        "run_at": [dt.datetime(2026, 3, 29, 2, 30, 0, 123456), dt.datetime(2026, 1, 1), None],
    }
)


def check(variables: Variables | None, home: UserProject | Path, schema: str | None) -> None:
    if variables is not None:
        if isinstance(home, Path):
            refuse_dbt_names(variables)
        has_looked = rehearse(variables)
        show(f"ok  the settings{', and the columns of their files' if has_looked else ''}")
    if isinstance(home, UserProject) and kind_of(home) in REMOTES:
        _check_target(home, schema, variables)
    elif variables is None:
        raise CommandError(
            "there is nothing to check; name a file of studies, or a --target of type "
            + ", ".join(REMOTES)
        )


def _check_target(project: UserProject, schema: str | None, variables: Variables | None) -> None:
    credentials = project.profile.credentials
    needs = needs_of(invocation_of(variables).settings) if variables else []
    needs = [need for need in needs if need.relation.path is None]
    with scratch_folder() as scratch:
        manifest = variables and needs and Dbt(scratch, False).parse(project, variables)
        with connected(credentials, schema) as remote:
            show(f"ok  connected to {remote}")
            if variables and needs:
                with remote.explaining(f"cannot read from {remote.TITLE}"), remote.reading():
                    localised(variables, plan_pulls(remote, manifest, needs, scratch))
                show("ok  the sources and refs can be read")
        _round_trip(credentials, schema, scratch)
    show("ok  published twice, read the same rows back, and dropped the test table")


def _round_trip(credentials: Any, schema: str | None, scratch: Path) -> None:
    name = f"adlift_check_{secrets.token_hex(4)}"
    try:
        with (
            connected(credentials, schema) as remote,
            remote.explaining(f"cannot publish to {remote}"),
        ):
            _publish_twice(remote, name, scratch)
    except BaseException:
        with suppress(CommandError):
            _drop(credentials, schema, name)
        raise
    _drop(credentials, schema, name)


def _publish_twice(remote: Remote, name: str, scratch: Path) -> None:
    """The second time keeps a study, replaces another, and adds a column."""
    second = SAMPLE.slice(1).append_column("added", [[1.5, None]])
    publish(remote, {name: SAMPLE.to_reader()}, "", [], scratch)
    publish(remote, {name: second.to_reader()}, "", ["kept"], scratch)
    with remote.reading():
        found = remote.fetch(name).sort_by([("users", "descending")])
    sent = pa.concat_tables([SAMPLE.slice(0, 1), second], promote_options="default")
    for column, values in sent.to_pydict().items():
        if (back := found.to_pydict().get(column)) != values:
            raise CommandError(f"{remote} changed {values} into {back}; do not use this target")


def _drop(credentials: Any, schema: str | None, name: str) -> None:
    """On a new connection, as a failure may have spoilt the last."""
    with connected(credentials, schema) as remote, remote.explaining(f"cannot drop {name}"):
        remote.execute(f"drop table if exists {remote.table(name)}")
