"""Rows of text cells, from a file that Python reads, as a table."""

from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from adlift.inputs.columns import key_of

MOST_TITLE_LINES = 10
BATCH_ROWS = 50_000


def is_header(row: list[str], expected: set[str]) -> bool:
    return bool(expected & set(map(key_of, row)))


def below_title(rows: Iterator[list[str]], expected: set[str]) -> list[str]:
    """Takes rows up to the header, and returns that."""
    passed = []
    for row in islice(rows, MOST_TITLE_LINES + 1):
        if is_header(row, expected):
            return row
        passed.append(row)
    first = ", ".join(next((row for row in passed if any(row)), []))[:200]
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
