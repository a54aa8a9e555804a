"""Which inputs the studies of a run read, and which of their columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from adlift.inputs.columns import key_of
from adlift.inputs.logs import _CURRENCY_COLUMNS, LOGS
from adlift.inputs.opening import _names_in
from adlift.settings import Expression, Relation, Settings, Study, TableStudy


@dataclass(frozen=True)
class Need:
    keys: tuple[str | int, ...]
    """The way to the relation in the vars."""
    place: str
    relation: Relation
    names: Sequence[str | None]
    """Columns and patterns, as the settings spell them. The input may lack some."""
    conditions: Sequence[str] = ()
    """The user's SQL that DuckDB will run on it."""

    def columns(self, present: Iterable[str]) -> list[str]:
        """Those of `present` that the studies use. Its `where` is not counted."""
        mapped = self.relation.columns
        computed = [each.sql for each in mapped.values() if isinstance(each, Expression)]
        mentioned = _names_in("\n".join([*computed, *self.conditions]))
        if re.search(r"(?i)\bcolumns\s*\(", "\n".join([*computed, *self.conditions])):
            # DuckDB's columns(...) picks by pattern.
            return list(present)
        mentioned |= {key_of(theirs) for theirs in mapped.values() if isinstance(theirs, str)}
        patterns = (re.escape(key_of(name)).replace(r"\*", ".*") for name in self.names if name)
        is_named, hidden = re.compile("|".join(patterns)).fullmatch, set(map(key_of, mapped))
        return [
            name
            for name in present
            if (key := key_of(name)) in mentioned or (is_named(key) and key not in hidden)
        ]


def needs_of(settings: Settings) -> list[Need]:
    return [*_of_tables(settings), *_of_logs(settings)]


def _of_tables(settings: Settings) -> Iterator[Need]:
    for study in settings.refreshed:
        if isinstance(study, TableStudy):
            keys = ("adlift_studies", settings.listed.index(study))
            describing = [study.user_id, study.item, *study.features]
            measured = [study.exposure, study.propensity, study.click]
            names = [*describing, *measured, *study.outcomes, *study.null_outcomes, *study.segments]
            yield Need((*keys, "table"), study.place, study.table, names, _conditions(study))


def _of_logs(settings: Settings) -> Iterator[Need]:
    studies = settings.log_studies
    names: dict[str, list[str | None]] = {
        log: ["event_at", naming, *([money, "event_id", *_CURRENCY_COLUMNS] if money else [])]
        for log, (naming, money) in LOGS.items()
    }
    names["impressions"] += [study.click for study in studies]
    names["users"] = [name for study in studies for name in study.features + study.segments]
    names["identities"] = ["person_id"]
    conditions = {"users": [sql for study in studies for sql in _conditions(study)]}
    for name, own in names.items():
        if studies and (relation := settings.relation(name)):
            var = f"adlift_{name}"
            yield Need((var,), var, relation, ["user_id", *own], conditions.get(name, []))


def _conditions(study: Study) -> list[str]:
    return [sql for sql in [study.eligible] if sql]
