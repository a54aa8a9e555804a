"""Applies the user's own SQL to an input, and tries it on every row."""

import re
from collections.abc import Sequence
from dataclasses import replace

from adlift.inputs.columns import Column, Input, key_of
from adlift.inputs.files import open_whole
from adlift.inputs.lookout import Lookout
from adlift.inputs.readings import read_columns
from adlift.mistakes import UnusableError
from adlift.settings import Expression, Relation
from adlift.warehouse import EngineError

ELIGIBLE, HELD_OUT = "adlift_eligible", "adlift_held_out_{}"


def open_input(
    lookout: Lookout,
    place: str,
    relation: Relation,
    expected: list[str],
    zone: str | None = None,
    eligible: str | None = None,
    holdouts: Sequence[str] = (),
) -> Input:
    """With `where` and `columns` applied, and the conditions as ELIGIBLE and HELD_OUT, from 1."""
    renamed = [theirs for theirs in relation.columns.values() if isinstance(theirs, str)]
    computed = [each.sql for each in relation.columns.values() if isinstance(each, Expression)]
    mentioned = names_in("\n".join([*computed, relation.where or "", eligible or "", *holdouts]))
    for name, theirs in relation.columns.items():
        if isinstance(theirs, str) and key_of(name) in mentioned:
            mentioned.add(key_of(theirs))
    words = set(map(key_of, expected + renamed)) | names_in("\n".join(computed))
    whole = replace(open_whole(lookout, place, relation, words), zone=relation.timezone or zone)
    whole = _typed_for(mentioned, whole)

    columns, selected, own_sql = dict(whole.columns), ["*"], {}
    for number, (name, theirs) in enumerate(relation.columns.items(), 1):
        # Under its own name where that is free, so that later SQL of the user's can mention it.
        alias = whole.sql.identifier(f"adlift_mapped_{number}" if key_of(name) in columns else name)
        setting = f"columns, {name}"
        if isinstance(theirs, Expression):
            selected.append(f"{enclosed(theirs.sql)} as {alias}")
            own_sql[setting] = alias
            *_, kind = _bound(whole, setting, selected, whole.source).values()
            columns[key_of(name)] = Column(name, alias, kind)
        else:
            column = whole.column(setting, theirs)
            selected.append(f"{column.typed_sql or column.sql} as {alias}")
            columns[key_of(name)] = replace(column, name=name)
    conditions = [("holdout", HELD_OUT.format(n), sql) for n, sql in enumerate(holdouts, 1)]
    for setting, alias, sql in [("eligible", ELIGIBLE, eligible), *conditions]:
        if sql is not None:
            selected.append(f"coalesce(cast({enclosed(sql)} as boolean), false) as {alias}")
            own_sql[setting] = ", ".join(filter(None, [own_sql.get(setting), alias]))
            _bound(whole, setting, selected, whole.source)

    source = whole.source
    if relation.where is not None:
        # Spark would read `where (is_member)` as an alias and its list of columns.
        source += f" where true and {enclosed(relation.where)}"
        own_sql = {"where": "1"} | own_sql
        _bound(whole, "where", selected, source)

    opened = replace(
        whole, source=f"(select {', '.join(selected)} from {source}) as input", columns=columns
    )
    _try_on_every_row(opened, own_sql)
    return opened


def names_in(sql: str) -> set[str]:
    """The keys of all that may be a column: words and quoted names, but not text or comments."""
    found = re.findall(r"""--.*|'[^']*'|"((?:[^"]|"")+)"|`([^`]+)`|(\w+)""", sql)
    return {key_of("".join(parts).replace('""', '"')) for parts in found} - {""}


def enclosed(sql: str) -> str:
    """The line break ends any comment in it."""
    return f"({sql}\n)"


def _typed_for(keys: set[str], whole: Input) -> Input:
    """`age > 30` should work on a text file as on a table, so the columns that the user's SQL
    mentions get their types first. Our own code keeps reading their text, under another name."""
    mentioned = [column for key, column in whole.columns.items() if key in keys]
    for column in mentioned:
        whole.refuse_clash(column)
    texts = [column for column in mentioned if column.type == "text"]
    if not whole.is_all_text or not texts:
        return whole
    readings = read_columns(whole, texts)
    columns, selected = {}, []
    for number, (key, column) in enumerate(whole.columns.items()):
        name = whole.sql.identifier(column.name)
        if key in readings:
            selected += [
                f"{readings[key].natural} as {name}",
                f"{column.sql} as adlift_text_{number}",
            ]
            columns[key] = replace(column, sql=f"adlift_text_{number}", typed_sql=name)
        else:
            selected.append(f"{column.sql} as {name}")
            columns[key] = replace(column, sql=name)
    source = f"(select {', '.join(selected)} from {whole.source}) as typed"
    return replace(whole, source=source, columns=columns)


def _bound(whole: Input, setting: str, selected: list[str], source: str) -> dict[str, str]:
    try:
        return whole.lookout.describe(f"select {', '.join(selected)} from {source}")
    except EngineError as error:
        raise UnusableError(
            f"In {whole.place}, the SQL in {setting} does not run: {error}."
        ) from None


def _try_on_every_row(opened: Input, own_sql: dict[str, str]) -> None:
    """All studies share the later models, where one's error would stop them all."""

    def objection(expressions: list[str]) -> EngineError | None:
        # A bare count need not compute its argument.
        tries = ", ".join(f"max(hash({each})) as try_{n}" for n, each in enumerate(expressions))
        try:
            opened.lookout.query(f"select {tries} from {opened.source}")
        except EngineError as error:
            return error
        return None

    if own_sql and (error := objection([*own_sql.values()])):
        setting = next((key for key, each in own_sql.items() if objection([each])), "columns")
        # The engine's words quote the cell, which may be a user's id.
        opened.lookout.warehouse.report(f"{opened.place}: the SQL in {setting} fails: {error}")
        raise UnusableError(
            f"In {opened.place}, the SQL in {setting} fails on some rows; dbt's log has the cause."
        )
