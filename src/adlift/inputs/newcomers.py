"""The users of a table study's `score`, with their features read as the study's own were."""

from collections.abc import Callable
from dataclasses import replace

from adlift.inputs import ids
from adlift.inputs.attributes import Use, arrays
from adlift.inputs.columns import key_of
from adlift.inputs.lookout import Lookout
from adlift.inputs.opening import open_input
from adlift.inputs.readings import Reading, read_columns
from adlift.settings import Relation, TableStudy

RULE = -1
"""Marks their rows in adlift_stg_table_rows."""


def with_inherited(score: Relation, table: Relation, is_needed: Callable[[str], bool]) -> Relation:
    """The table's `columns` apply too, where their key is needed and `score` has none of it."""
    own = set(map(key_of, score.columns))
    inherited = {
        name: given
        for name, given in table.columns.items()
        if is_needed(key_of(name)) and key_of(name) not in own
    }
    return score.model_copy(update={"columns": inherited | score.columns})


class Newcomers:
    def __init__(
        self, lookout: Lookout, study: TableStudy, features: list[Use], ignored_ids: list[str]
    ) -> None:
        assert study.score and study.user_id
        needed = {key_of(study.user_id), *(use.column.key for use in features)}
        relation = with_inherited(study.score, study.table, needed.__contains__)
        opened = open_input(lookout, f"{study.place}, score", relation, [study.user_id])
        self._opened, self._seed = opened, study.seed

        user = opened.column("user_id", study.user_id)
        ids.examine(opened, user, ignored_ids)
        self._user = ids.user_id(opened, user, ignored_ids)
        item = opened.column("item", study.item) if study.item else None
        self._item = opened.label(item) if item else opened.sql.text(None)
        self._refuse_repeats()

        columns = [opened.column("features", use.column.name) for use in features]
        readings = read_columns(opened, columns)
        self._uses = [
            replace(use, sql=self._read(use, readings[column.key], column == item))
            for use, column in zip(features, columns, strict=True)
        ]

    def select(self, study_id: int) -> str:
        opened, sql = self._opened, self._opened.sql
        cluster = ids.cluster(sql, self._seed, [self._user])
        unit = sql.hash([cluster, self._item, sql.text("new")])
        return f"""
            select
                {study_id}, 0, {RULE}, null, false, {cluster}, {unit}, 1e0, {self._user},
                {self._item}, null, null, null, false, {arrays(opened, self._uses)},
                {sql.array([], "double")}, null
            from {opened.source}
            where {self._user} is not null
        """

    def _read(self, trained: Use, reading: Reading, is_item: bool) -> str:
        if trained.role == "label":
            return self._item if is_item else self._opened.level(reading.column)
        was_time = trained.reading is not None and trained.reading.kind == "time"
        if reading.kind == "label" or (reading.kind == "time" and not was_time):
            raise self._opened.mistake(
                f'the feature "{trained.name}" holds {reading.kind}s here, but not in the '
                'study\'s table; convert it in "columns"'
            )
        return reading.number

    def _refuse_repeats(self) -> None:
        (found,) = self._opened.look(f"""
            select count(*) as ids from (
                select 1 as one from {self._opened.source} where {self._user} is not null
                group by {self._user}, {self._item} having count(*) > 1
            ) as repeated
        """)
        if found["ids"]:
            raise self._opened.mistake(
                f"user ids are repeated ({found['ids']:,} of them); give each user one row"
            )
