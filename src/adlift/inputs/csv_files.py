"""Reads CSV files with DuckDB, strictly: its lenient modes drop cells and rows without a word."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from adlift.inputs.columns import columns_of
from adlift.inputs.grids import as_batches, below_title, header_line, rough_cells
from adlift.inputs.lookout import Lookout
from adlift.settings import Csv
from adlift.warehouse import EngineError

_ENCODING_REMEDY = "save it as UTF-8, or add csv: {encoding: latin-1} or utf-16"


@dataclass(frozen=True)
class _Layout:
    delim: str
    quote: str
    escape: str
    skip: int


def read_csv(lookout: Lookout, path: str, given: Csv, expected: set[str]) -> tuple[str, str]:
    """What follows `from`, and the delimiter."""
    listed = lookout.query(f"select file from glob({lookout.dialect.text(path)}) order by file")
    if not listed:
        raise ValueError("No files found")
    alike: dict[_Layout, list[str]] = defaultdict(list)
    sources = []
    for file in (row["file"] for row in listed):
        layout = _sniff(lookout, file, given, _title_lines(file, given, expected))
        if _is_sound(lookout, _reader(lookout, [file], given, layout), expected):
            alike[layout].append(file)
        else:
            sources.append(_tidy_copy(lookout, file, given, layout, expected))
    sources += [_reader(lookout, files, given, each) for each, files in alike.items()]
    joined = " union all by name ".join(f"from {source}" for source in sources)
    return f"({joined}) as files", layout.delim


def _title_lines(file: str, given: Csv, expected: set[str]) -> int:
    """A spreadsheet pads a title row with delimiters, so that DuckDB takes it for the header."""
    if given.skip is not None or given.names or "://" in file:
        return given.skip or 0
    with _text_of(file, given) as lines:
        return header_line(map(rough_cells, lines), expected) or 0


def _sniff(lookout: Lookout, file: str, given: Csv, skip: int) -> _Layout:
    text = lookout.dialect.text
    chosen = given.model_dump(include={"delim", "quote", "escape"}, exclude_none=True)
    options = "".join(f", {key} = {text(value)}" for key, value in chosen.items())
    (found,) = lookout.query(f"""
        select Delimiter, Quote, Escape from sniff_csv(
            {text(file)}, all_varchar = true, ignore_errors = true, strict_mode = false,
            comment = '', skip = {skip}, encoding = {text(given.encoding)}{options}
        )
    """)
    # The sniffer sees only a sample, and the first quoted cell may come after it.
    quote = found["Quote"].replace("(empty)", "") or '"'
    escape = found["Escape"].replace("(empty)", "") or quote
    return replace(_Layout(found["Delimiter"], quote, escape, skip), **chosen)


def _is_sound(lookout: Lookout, source: str, expected: set[str]) -> bool:
    try:
        lookout.query(f"select count(*) as lines from {source}")
        return bool(expected & set(columns_of(lookout, source)))
    except EngineError:
        return False


def _reader(lookout: Lookout, files: list[str], given: Csv, layout: _Layout) -> str:
    sql = lookout.dialect
    options = [f"{key} = {sql.text(value)}" for key, value in vars(layout).items()]
    options += [f"encoding = {sql.text(given.encoding)}", f"header = {not given.names}"]
    options += [f"names = [{sql.texts(given.names)}]"] if given.names else []
    # Files of one pattern may order their columns differently.
    options += ["union_by_name = true"] if len(files) > 1 else []
    # Left to guess a comment sign, the reader drops the rows that begin with #.
    return f"read_csv([{sql.texts(files)}], all_varchar = true, comment = '', {', '.join(options)})"


def _tidy_copy(lookout: Lookout, file: str, given: Csv, layout: _Layout, expected: set[str]) -> str:
    """For mixed line ends and lines of spaces, which Python's reader takes in its stride."""

    def read() -> pa.RecordBatchReader:
        rows = _rows(file, given, layout)
        header, rows = (given.names, rows) if given.names else below_title(rows, expected)
        return as_batches(header, _of_width(rows, len(header), Path(file).name))

    return lookout.copy(repr((file, given, sorted(expected))), read)


@contextmanager
def _text_of(file: str, given: Csv) -> Iterator[io.TextIOWrapper]:
    encoding = "utf-8-sig" if given.encoding.lower() == "utf-8" else given.encoding
    try:
        with io.TextIOWrapper(pa.input_stream(file), encoding, newline="") as lines:
            yield lines
    except UnicodeError, LookupError:
        raise ValueError(f"it is not in {given.encoding}; {_ENCODING_REMEDY}") from None


def _rows(file: str, given: Csv, layout: _Layout) -> Iterator[list[str]]:
    delimiter = layout.delim.replace("\\t", "\t")
    if len(delimiter) != 1:
        raise ValueError(f'its lines are not all alike when split at "{delimiter}"')
    with _text_of(file, given) as lines:
        reader = csv.reader(
            lines,
            delimiter=delimiter,
            quotechar=layout.quote or None,
            escapechar=layout.escape if layout.escape not in (layout.quote, "") else None,
            strict=True,
        )
        try:
            yield from (row for row in reader if reader.line_num > layout.skip)
        except csv.Error as error:
            raise ValueError(f"line {reader.line_num:,} has a stray quote ({error})") from None


def _of_width(rows: Iterator[list[str]], width: int, file: str) -> Iterator[list[str]]:
    filled = (row for row in rows if any(cell.strip() for cell in row))
    for number, row in enumerate(filled, 1):
        if len(row) != width:
            raise ValueError(f'row {number:,} of "{file}" has more or fewer cells than the header')
        yield row
