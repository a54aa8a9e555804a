"""Which inputs the studies of a run read, and which of their columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from adlift.inputs.columns import fits, key_of
from adlift.inputs.logs import CURRENCY_COLUMNS, LOGS
from adlift.inputs.newcomers import with_inherited
from adlift.inputs.opening import names_in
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
        sql = "\n".join([*computed, *self.conditions])
        if re.search(r"(?i)\bcolumns\s*\(", sql):
            # DuckDB's columns(...) picks by pattern.
            return list(present)
        mentioned = names_in(sql) | {key_of(it) for it in mapped.values() if isinstance(it, str)}
        return [each for each in present if key_of(each) in mentioned or _fits(each, self.names)]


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
            if study.score:
                score = with_inherited(study.score, study.table, partial(_fits, names=describing))
                yield Need((*keys, "score"), f"{study.place}, score", score, describing)


def _of_logs(settings: Settings) -> Iterator[Need]:
    studies = settings.log_studies
    names: dict[str, list[str | None]] = {
        log: ["event_at", naming, *([money, "event_id", *CURRENCY_COLUMNS] if money else [])]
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
    return [sql for sql in [study.eligible, *study.holdouts.values()] if sql]


def _fits(column: str, names: Sequence[str | None]) -> bool:
    key = key_of(column)
    return any(fits(key_of(name), key) for name in names if name)
