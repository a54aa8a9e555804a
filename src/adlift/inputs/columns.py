"""An opened input, and finding the columns that the settings name."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from adlift.inputs.lookout import Lookout
from adlift.mistakes import MistakeError, suggestion
from adlift.settings import Csv
from adlift.warehouse import Dialect, Row

TIME_TYPES = ("date", "timestamp", "timestamptz")


def key_of(name: str) -> str:
    """Letter case, stray spaces and Unicode form do not tell columns apart."""
    return " ".join(unicodedata.normalize("NFC", name).split()).lower()


def fits(pattern: str, name: str) -> bool:
    """* matches any text."""
    return bool(re.fullmatch(re.escape(pattern).replace(r"\*", ".*"), name, re.DOTALL))


@dataclass(frozen=True)
class Column:
    name: str
    sql: str
    type: str
    """text, boolean, integer, single, number, decimal, date, timestamp, timestamptz or other."""
    origin: str | None = None
    """The input's own name for it. None if the user's SQL computes it."""
    clash: str | None = None
    """How its type differs between the files of a pattern, if they cannot be read as one."""
    typed_sql: str | None = None
    """A text file's column in the type that the user's SQL sees."""

    @property
    def key(self) -> str:
        return key_of(self.name)


@dataclass(frozen=True)
class Input:
    lookout: Lookout
    place: str
    source: str
    """What follows `from`."""
    columns: dict[str, Column]
    is_all_text: bool = False
    """As the cells of CSV, JSON lines and workbooks are, whatever they hold."""
    csv: Csv = field(default_factory=Csv)
    """How such a file spells its numbers and dates."""
    zone: str | None = None
    """For its times that carry none, if the user has said."""

    @property
    def sql(self) -> Dialect:
        return self.lookout.dialect

    def mistake(self, problem: str) -> MistakeError:
        return MistakeError(self.place, problem)

    def look(self, query: str) -> list[Row]:
        return self.lookout.rows(self.place, query)

    def column(self, setting: str, name: str) -> Column:
        found = self.columns.get(key_of(name))
        if found is None:
            ending = suggestion(name, (column.name for column in self.columns.values()))
            raise self.mistake(f'{setting} names "{name}", which is not a column{ending}')
        if found.type == "other":
            raise self.mistake(
                f'{setting} names "{name}", which holds neither numbers, text nor times; '
                'convert it in "columns"'
            )
        self.refuse_clash(found)
        # Results spell a name as the settings do, whatever the file's header says.
        return replace(found, name=name)

    def refuse_clash(self, column: Column) -> None:
        if column.clash:
            raise self.mistake(
                f'the column "{column.origin}" holds {column.clash}; save it alike in all the files'
            )

    def matching(
        self, setting: str, names: list[str], passed_over: Collection[str]
    ) -> list[Column]:
        """Ordered by name. Patterns with * skip the columns whose keys are `passed_over`."""
        picked: dict[str, Column] = {}
        for name in names:
            is_pattern = "*" in name and key_of(name) not in self.columns
            keys = [key for key in self.columns if fits(key_of(name), key)] if is_pattern else []
            fitting = [self.columns[key].name for key in keys if key not in passed_over]
            for each in fitting:
                picked.setdefault(key_of(each), self.column(setting, each))
            if not fitting:
                picked[key_of(name)] = self.column(setting, name)
        return [picked[key] for key in sorted(picked)]

    def text(self, column: Column) -> str:
        """Without its padding, or NULL if nothing is left. A whole number has no decimals."""
        if column.type in ("number", "single", "decimal"):
            return self.sql.without(self.sql.number_text(column.sql), "[.]0*$|^nan$")
        text = f"cast({column.sql} as string)"
        return f"nullif(trim({text}), '')" if column.type == "text" else text

    def label(self, column: Column) -> str:
        text = self.text(column)
        return self.lookout.normalised(text, self.source) if column.type == "text" else text

    def level(self, column: Column) -> str:
        """As `label`, but where the input tells empty text from NULL, so does this."""
        if column.type != "text" or self.is_all_text:
            return self.label(column)
        empty = f"case when {column.sql} is not null then '(empty)' end"
        return f"coalesce({self.label(column)}, {empty})"

    def has_any(self, columns: list[Column]) -> str:
        """A condition that leaves out the empty rows that spreadsheets save."""
        if not self.is_all_text or not columns:
            return "true"
        cells = ", ".join(f"cast({column.sql} as string)" for column in columns)
        return f"trim(concat_ws('', {cells})) <> ''"


def columns_of(lookout: Lookout, source: str) -> dict[str, Column]:
    return {
        key_of(name): Column(name.strip(), lookout.dialect.identifier(name), kind, name.strip())
        for name, kind in lookout.describe(f"select * from {source}").items()
    }
