"""A file's columns, opened and typed as a run will do it."""

import glob
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from adlift.inputs.columns import Column, Input, key_of
from adlift.inputs.files import open_whole
from adlift.inputs.grids import rough_cells
from adlift.inputs.lookout import Lookout
from adlift.inputs.readings import Reading, read_columns
from adlift.mistakes import MistakeError
from adlift.settings import Relation

MOST_VALUES = 12
# They tell a header from a title above it.
_COMMON_NAMES = {"id", "user_id", "user id", "customer_id", "customer id", "event_at", "exposed"}


@dataclass(frozen=True)
class Profile:
    opened: Input
    column: Column
    levels: int
    rows: int
    readings: Callable[[], dict[str, Reading]]
    """Of all the file's columns, from one scan that a log is spared."""

    @property
    def name(self) -> str:
        return self.column.name

    def is_called(self, pattern: str) -> bool:
        """Whether its whole name matches, with _ between the words however it is spelled."""
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", "_", self.name)
        return bool(re.fullmatch(pattern, words.strip("_").lower()))

    @property
    def kind(self) -> str:
        """number, flag, time or label; or unclear, where a run would ask how to read it."""
        reading = self.readings().get(self.column.key)
        return reading.kind if reading else "unclear"

    def commonest(self) -> list[str]:
        label = self.opened.label(self.column)
        rows = self.opened.look(f"""
            select {label} as label from {self.opened.source} where {label} is not null
            group by 1 order by count(*) desc, 1 limit {MOST_VALUES}
        """)
        return [row["label"] for row in rows]


@dataclass(frozen=True)
class Survey:
    path: str
    columns: list[Profile]

    def first(self, *patterns: str) -> Profile | None:
        """The earlier patterns are the likelier."""
        fitting = (each for name in patterns for each in self.columns if each.is_called(name))
        return next(fitting, None)


def survey(lookout: Lookout, path: str) -> Survey:
    relation = Relation.model_validate({"path": path})
    try:
        opened = open_whole(lookout, "init", relation, _COMMON_NAMES)
    except MistakeError:
        if not (names := _first_row(path)):
            raise
        opened = open_whole(lookout, "init", relation, names)
    columns = [column for column in opened.columns.values() if column.type != "other"]
    counts = [f"count(distinct {each.sql}) as levels_{n}" for n, each in enumerate(columns)]
    (found,) = opened.look(
        f"select {', '.join(['count(*) as lines', *counts])} from {opened.source}"
    )
    if not found["lines"]:
        raise MistakeError("init", f'"{path}" has no rows')
    readings = cache(partial(read_columns, opened, columns, skips_unclear=True))
    profiles = [
        Profile(opened, column, found[f"levels_{number}"], found["lines"], readings)
        for number, column in enumerate(columns)
    ]
    return Survey(path, profiles)


def _first_row(path: str) -> set[str]:
    """The keys of the first row that has several cells, which a title has not."""
    with suppress(IndexError, OSError, CalamineError):
        file = sorted(glob.glob(path))[0]  # noqa: PTH207
        if file.lower().endswith(".xlsx"):
            sheet = CalamineWorkbook.from_path(file).get_sheet_by_index(0)
            rows = [list(map(str, row)) for row in sheet.to_python(nrows=20)]
        else:
            lines = pa.input_stream(file).read(100_000).decode("utf-8-sig", "replace").splitlines()
            rows = list(map(rough_cells, lines))
        keys = ({key_of(cell) for cell in row} - {""} for row in rows)
        return next((each for each in keys if len(each) > 1), set())
    return set()
