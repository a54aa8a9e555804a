"""Copies the sources and refs that the studies read to local Parquet files."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from adlift.inputs.columns import key_of
from adlift.inputs.opening import enclosed, names_in
from adlift.mistakes import MistakeError, suggestion
from adlift.remote import Field, Remote
from adlift.running.needs import Need
from adlift.running.rehearsal import rehearse
from adlift.running.variables import Variables
from adlift.settings import Relation
from adlift.settings.values import as_list
from adlift.terminal import tell

# `csv` would have the file taken for text.
_DROPPED_KEYS = ("source", "table", "package", "ref", "where", "csv")


@dataclass(frozen=True)
class Pull:
    """One query, for all the needs that read the same rows."""

    needs: list[Need]
    source: str
    """What follows `from`, with the user's `where`."""
    fields: list[Field]
    file: Path

    @property
    def needed(self) -> list[Field]:
        present = [field.name for field in self.fields]
        names = {name for need in self.needs for name in need.columns(present)}
        return [field for field in self.fields if field.name in names]


def plan_pulls(remote: Remote, manifest: Any, needs: Sequence[Need], folder: Path) -> list[Pull]:
    """No row is read."""
    alike: dict[tuple[object, str], list[Need]] = defaultdict(list)
    fields: dict[str, list[Field]] = {}
    for need in needs:
        with remote.explaining(_failure(need)):
            source, added = _source(remote, _table_of(manifest, need), need.relation)
            if source not in fields:
                fields[source] = [f for f in remote.fields(source) if key_of(f.name) not in added]
        _refuse_twins(need, fields[source])
        alike[need.relation.rows, source].append(need)
    return [
        Pull(sharing, source, fields[source], folder / f"input_{number}.parquet")
        for number, ((_, source), sharing) in enumerate(alike.items(), 1)
    ]


def localised(variables: Variables, pulls: Sequence[Pull]) -> Variables:
    """The vars, with each pulled relation naming its file. Tried on the tables' columns alone, so
    that a mistake costs no pull."""
    local = _unshared(variables)
    local["adlift_studies"] = as_list(local["adlift_studies"])
    for pull in pulls:
        columns = pa.schema((field.name, field.type or pa.float64()) for field in pull.fields)
        pq.write_table(columns.empty_table(), pull.file)
        for need in pull.needs:
            relation = reduce(getitem, need.keys, local)
            for key in _DROPPED_KEYS:
                relation.pop(key, None)
            relation["path"] = str(pull.file)
    rehearse(local, has_rows=False)
    return dict(local)


def download(remote: Remote, pulls: Sequence[Pull]) -> None:
    for pull in pulls:
        need, fields = pull.needs[0], pull.needed
        if not fields:
            raise MistakeError(need.place, f'"{_name(need.relation)}" has none of the columns')
        with remote.explaining(_failure(need)):
            rows = remote.download(pull.source, fields, pull.file)
        tell(
            f"  {_name(need.relation)}: {rows:,} rows, {len(fields)} of {len(pull.fields)} columns"
        )


def _unshared(value: Any) -> Any:
    """A deep copy in which what a YAML anchor repeats can be changed apart."""
    if isinstance(value, dict):
        return {key: _unshared(part) for key, part in value.items()}
    return list(map(_unshared, value)) if isinstance(value, list) else value


def _source(remote: Remote, table: str, relation: Relation) -> tuple[str, set[str]]:
    """What follows `from`, and the keys of the columns that it adds only for `where` to see."""
    if relation.where is None:
        return table, set()
    mentioned, added = names_in(relation.where), {}
    if wanted := {name: it for name, it in relation.columns.items() if key_of(name) in mentioned}:
        own = {key_of(field.name): field.name for field in remote.fields(table)}
        for name, theirs in wanted.items():
            if key_of(name) not in own:
                sql = (
                    remote.identifier(own.get(key_of(theirs), theirs))
                    if isinstance(theirs, str)
                    else enclosed(theirs.sql)
                )
                alias = remote.own_name(name) if name.isidentifier() else remote.identifier(name)
                added[key_of(name)] = f"{sql} as {alias}"
    if added:
        table = f"(select *, {', '.join(added.values())} from {table}) as mapped"
    return f"{table} where {enclosed(relation.where)}", set(added)


def _table_of(manifest: Any, need: Need) -> str:
    """The SQL name of a source or a ref, in the target for which dbt parsed the project."""
    relation, root = need.relation, manifest.metadata.project_name
    if relation.ref:
        kind, name = "model", f"{relation.package or root}.{relation.ref}"
        found = manifest.resolve_ref(None, relation.ref, relation.package or root, None, root, root)
        names = [f"{n.package_name}.{n.name}" for n in manifest.nodes.values() if n.is_refable]
    else:
        kind, name = "source", _name(relation)
        found = manifest.resolve_source(relation.source, relation.table, root, root)
        names = [f"{each.source_name}.{each.name}" for each in manifest.sources.values()]
    if found is None:
        raise MistakeError(need.place, f'there is no {kind} "{name}"{suggestion(name, names)}')
    if not hasattr(found, "relation_name"):
        raise MistakeError(need.place, f'the {kind} "{name}" is disabled')
    if not found.relation_name:
        raise MistakeError(need.place, f'the model "{name}" is ephemeral; make it a view')
    return str(found.relation_name)


def _refuse_twins(need: Need, fields: Sequence[Field]) -> None:
    seen: dict[str, str] = {}
    for name in need.columns(field.name for field in fields):
        if (twin := seen.setdefault(key_of(name), name)) != name:
            problem = f'adlift cannot tell the columns "{twin}" and "{name}" apart; rename one'
            raise MistakeError(need.place, problem)


def _name(relation: Relation) -> str:
    return relation.ref or f"{relation.source}.{relation.table}"


def _failure(need: Need) -> str:
    with_where = " with its where" if need.relation.where else ""
    return f'{need.place}: cannot read "{_name(need.relation)}"{with_where}'
