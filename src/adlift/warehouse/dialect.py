"""The SQL that Python writes, where engines differ. Users' text enters it only through `text` and
`identifier`, so it always stays text."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar


class Dialect(ABC):
    epoch_readers: ClassVar[dict[str, str]]
    """What reads an epoch time, by its unit, from seconds to nanoseconds."""

    def text(self, value: object) -> str:
        return "cast(null as string)" if value is None else self._quoted(str(value))

    def texts(self, values: Iterable[object]) -> str:
        return ", ".join(map(self.text, values)) or "null"

    def rows(self, types: Mapping[str, str], rows: Sequence[Mapping[str, Any]]) -> str:
        """A select of `rows`, which may be none at all."""
        columns = ", ".join(f"cast({name} as {kind}) as {name}" for name, kind in types.items())
        values = ",\n".join(f"({self.texts(map(row.get, types))})" for row in rows or [{}])
        source = f"(values\n{values}\n) as given ({', '.join(types)})"
        return f"select {columns} from {source}{'' if rows else ' where false'}"

    def no_rows(self, types: Mapping[str, str]) -> str:
        """A select that only gives a union its columns. A type such as `double[]` is an array."""
        empty = (
            self.array([], kind[:-2]) if kind.endswith("[]") else f"cast(null as {kind})"
            for kind in types.values()
        )
        return f"select {', '.join(map('{} as {}'.format, empty, types, strict=True))} where false"

    def finite(self, number: str) -> str:
        """A double that is NULL in place of NaN or infinity."""
        return (
            f"(case when abs(cast({number} as double)) < 1e150 then cast({number} as double) end)"
        )

    def uniform(self, key: str, purpose: str) -> str:
        """A number in [0, 1). Draws from one key for different purposes are unrelated."""
        return f"({self.hash([key, self.text(purpose)])} / 9.223372036854778e18)"

    @abstractmethod
    def _quoted(self, text: str) -> str: ...

    @abstractmethod
    def identifier(self, name: str) -> str: ...

    @abstractmethod
    def array(self, items: Iterable[str], kind: str) -> str: ...

    @abstractmethod
    def element(self, array: str, slot: int) -> str:
        """Slots count from 1."""

    @abstractmethod
    def explode(self, texts: Sequence[str]) -> str:
        """The select items `slot`, from 0, and `text`, with a row for each of the texts."""

    @abstractmethod
    def hash(self, items: Iterable[str]) -> str:
        """A well-mixed bigint, never negative."""

    @abstractmethod
    def matches(self, text: str, pattern: str) -> str:
        """Whether the whole text matches."""

    @abstractmethod
    def without(self, text: str, pattern: str) -> str: ...

    @abstractmethod
    def number_text(self, number: str) -> str: ...

    @abstractmethod
    def parse_time(self, text: str, patterns: Sequence[str]) -> str:
        """By the first of some strftime patterns that fits, or NULL."""

    @abstractmethod
    def iso_time(self, text: str) -> str:
        """The timestamp that ISO text without a zone spells, or NULL."""

    @abstractmethod
    def instant(self, wall_time: str, zone: str) -> str:
        """Microseconds since 1970, at which the clocks of a zone show a timestamp."""

    @abstractmethod
    def wall_time(self, instant: str, zone: str) -> str: ...

    @abstractmethod
    def micros(self, zoned_time: str) -> str: ...


class DuckDBDialect(Dialect):
    epoch_readers: ClassVar = {
        "seconds": "to_timestamp({})",
        "milliseconds": "make_timestamptz({} * 1000)",
        "microseconds": "make_timestamptz({})",
        "nanoseconds": "make_timestamptz({} // 1000)",
    }

    def _quoted(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def identifier(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def array(self, items: Iterable[str], kind: str) -> str:
        return f"cast([{', '.join(items)}] as {kind}[])"

    def element(self, array: str, slot: int) -> str:
        return f"{array}[{slot}]"

    def explode(self, texts: Sequence[str]) -> str:
        return f"unnest(range({len(texts)})) as slot, unnest({self.array(texts, 'string')}) as text"

    def hash(self, items: Iterable[str]) -> str:
        return f"cast(hash(hash({', '.join(items)})) >> 1 as bigint)"

    def matches(self, text: str, pattern: str) -> str:
        return f"regexp_full_match({text}, {self.text(pattern)})"

    def without(self, text: str, pattern: str) -> str:
        return f"regexp_replace({text}, {self.text(pattern)}, '', 'g')"

    def number_text(self, number: str) -> str:
        return f"cast({number} as string)"

    def parse_time(self, text: str, patterns: Sequence[str]) -> str:
        return f"try_strptime({text}, [{self.texts(patterns)}])"

    def iso_time(self, text: str) -> str:
        return f"try_cast({text} as timestamp)"

    def instant(self, wall_time: str, zone: str) -> str:
        time = f"cast({wall_time} as timestamp)"
        return self.micros(time if zone == "UTC" else f"timezone({self.text(zone)}, {time})")

    def wall_time(self, instant: str, zone: str) -> str:
        if zone == "UTC":
            return f"make_timestamp({instant})"
        return f"timezone({self.text(zone)}, make_timestamptz({instant}))"

    def micros(self, zoned_time: str) -> str:
        return f"epoch_us({zoned_time})"


class SparkDialect(Dialect):
    """The adapter keeps the session's zone at UTC, so a timestamp reads as the clocks of UTC."""

    epoch_readers: ClassVar = {
        "seconds": "timestamp_seconds({})",
        "milliseconds": "timestamp_millis({})",
        "microseconds": "timestamp_micros({})",
        "nanoseconds": "timestamp_micros({} div 1000)",
    }

    def _quoted(self, text: str) -> str:
        # ${...} would be replaced by a setting or an environment variable.
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\{") + "'"

    def identifier(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def array(self, items: Iterable[str], kind: str) -> str:
        typed = ", ".join(f"cast({item} as {kind})" for item in items)
        return f"cast(array({typed}) as array<{kind}>)"

    def element(self, array: str, slot: int) -> str:
        return f"try_element_at({array}, {slot})"

    def explode(self, texts: Sequence[str]) -> str:
        return f"posexplode({self.array(texts, 'string')}) as (slot, text)"

    def hash(self, items: Iterable[str]) -> str:
        # xxhash64 skips a NULL, so that (1, NULL) would equal (NULL, 1).
        arguments = ", ".join(f"{item}, isnull({item})" for item in items)
        return f"shiftrightunsigned(xxhash64({arguments}), 1)"

    def matches(self, text: str, pattern: str) -> str:
        whole = f"^(?:{pattern})\\z"
        return f"regexp_like({text}, {self.text(whole)})"

    def without(self, text: str, pattern: str) -> str:
        return f"regexp_replace({text}, {self.text(pattern)}, '')"

    def number_text(self, number: str) -> str:
        # Left alone, the id 12345678 in a double would read 1.2345678E7, and match no other log's.
        text = f"cast({number} as string)"
        plain = self.without(f"cast(cast({number} as decimal(38, 12)) as string)", "0+$")
        return (
            f"(case when abs({number}) between 1e7 and 1e16 and {text} like '%E%' "
            f"then {plain} else lower({text}) end)"
        )

    def parse_time(self, text: str, patterns: Sequence[str]) -> str:
        attempts = []
        for pattern in patterns:
            parts = [_FIELDS.get(part, (part, part)) for part in re.findall("%m%d|%?.", pattern)]
            java, shape = ("".join(each) for each in zip(*parts, strict=True))
            # Each failed attempt costs a Java exception, so text of another shape is not tried.
            parsed = f"try_to_timestamp(cell, {self.text(java)})"
            attempts.append(f"case when {self.matches('cell', shape)} then {parsed} end")
        return f"transform(array({text}), cell -> coalesce({', '.join(attempts)}))[0]"

    def iso_time(self, text: str) -> str:
        # Spark would also take "2026" or "14:30" for a time.
        return f"try_cast(regexp_extract({text}, '^[0-9]{{4}}-[0-9]+-[0-9].*', 0) as timestamp)"

    def instant(self, wall_time: str, zone: str) -> str:
        time = f"cast({wall_time} as timestamp)"
        return self.micros(
            time if zone == "UTC" else f"to_utc_timestamp({time}, {self.text(zone)})"
        )

    def wall_time(self, instant: str, zone: str) -> str:
        time = f"timestamp_micros({instant})"
        return time if zone == "UTC" else f"from_utc_timestamp({time}, {self.text(zone)})"

    def micros(self, zoned_time: str) -> str:
        return f"unix_micros({zoned_time})"


# Each field of a strftime pattern as Java spells it, and the text that it fits.
_FIELDS = {
    "%Y": ("yyyy", "[0-9]{4}"),
    "%y": ("yy", "[0-9]{2}"),
    "%m%d": ("MMdd", "[0-9]{4}"),
    "%m": ("M", "[0-9]+"),
    "%b": ("MMM", "[A-Za-z]{3}"),
    "%B": ("MMMM", "[A-Za-z]+"),
    "%d": ("d", "[0-9]+"),
    "%H": ("H", "[0-9]+"),
    "%I": ("h", "[0-9]+"),
    "%M": ("mm", "[0-9]+"),
    "%S": ("ss", "[0-9]+"),
    "%p": ("a", "[AaPp][Mm]"),
}
