"""Rows of text cells, from a file that Python reads, as a table."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import pyarrow as pa

from adlift.inputs.columns import key_of

MOST_TITLE_LINES = 10
BATCH_ROWS = 50_000


def rough_cells(line: str) -> list[str]:
    """Enough to know a header by, before the file's delimiter and quote are found."""
    return re.split(r"[,;|\t]", re.sub("[\"']", "", line))


def header_line(rows: Iterable[list[str]], expected: set[str]) -> int | None:
    """The first row, from 0, that names an expected column. Those above it are a title."""
    first = enumerate(islice(rows, MOST_TITLE_LINES + 1))
    return next((number for number, row in first if expected & set(map(key_of, row))), None)


def below_title(
    rows: Iterator[list[str]], expected: set[str]
) -> tuple[list[str], Iterator[list[str]]]:
    """The header, and the rows after it."""
    top = list(islice(rows, MOST_TITLE_LINES + 1))
    if (line := header_line(top, expected)) is not None:
        return top[line], chain(top[line + 1 :], rows)
    first = ", ".join(next((row for row in top if any(row)), []))[:200]
    raise ValueError(
        "no header names a column that the settings need. "
        + (f'The first row is "{first}"; ' if first else "It is empty; ")
        + 'map your names in "columns", or give a CSV file without a header csv: {names: [...]}'
    )


def as_batches(header: list[str], rows: Iterator[list[str]]) -> pa.RecordBatchReader:
    names: dict[str, str] = {}
    for number, name in enumerate(header):
        unique = name if key_of(name) and key_of(name) not in names else f"{name}_{number}"
        names[key_of(unique)] = unique
    schema = pa.schema(dict.fromkeys(names.values(), pa.string()))

    def batches() -> Iterator[pa.RecordBatch]:
        while batch := list(islice(rows, BATCH_ROWS)):
            columns = ([cell or None for cell in cells] for cells in zip(*batch, strict=True))
            yield pa.record_batch(list(columns), schema)

    return pa.RecordBatchReader.from_batches(schema, batches())
