"""Reads CSV files with DuckDB, strictly: its lenient modes drop cells and rows without a word."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from adlift.inputs.columns import columns_of
from adlift.inputs.grids import MOST_TITLE_LINES, as_batches, below_title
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
        layout = _sniff(lookout, file, given)
        if strict := _strict_layout(lookout, file, given, layout, expected):
            alike[strict].append(file)
        else:
            sources.append(_tidy_copy(lookout, file, given, layout, expected))
    sources += [_reader(lookout, files, given, each) for each, files in alike.items()]
    joined = " union all by name ".join(f"from {source}" for source in sources)
    return f"({joined}) as files", layout.delim


def _sniff(lookout: Lookout, file: str, given: Csv) -> _Layout:
    text = lookout.dialect.text
    chosen = given.model_dump(include={"delim", "quote", "escape", "encoding"}, exclude_none=True)
    options = "".join(f", {key} = {text(value)}" for key, value in chosen.items())
    (found,) = lookout.query(f"""
        select Delimiter, Quote, Escape, SkipRows from sniff_csv(
            {text(file)}, all_varchar = true, ignore_errors = true, strict_mode = false,
            comment = ''{options}
        )
    """)
    # The sniffer sees only a sample, and the first quoted cell may come after it.
    quote = found["Quote"].replace("(empty)", "") or '"'
    escape = found["Escape"].replace("(empty)", "") or quote
    layout = _Layout(found["Delimiter"], quote, escape, 0 if given.names else found["SkipRows"])
    return replace(layout, **given.model_dump(include=set(vars(layout)), exclude_none=True))


def _strict_layout(
    lookout: Lookout, file: str, given: Csv, sniffed: _Layout, expected: set[str]
) -> _Layout | None:
    """The layout in which every line of the file is sound, if there is one."""
    is_settled = given.skip is not None or given.names
    # A spreadsheet pads a title row with delimiters, so that it passes for the header.
    for skip in [sniffed.skip, *([] if is_settled else range(MOST_TITLE_LINES + 1))]:
        layout = replace(sniffed, skip=skip)
        source = _reader(lookout, [file], given, layout)
        with suppress(EngineError):
            if expected & set(columns_of(lookout, source)):
                lookout.query(f"select count(*) as lines from {source}")
                return layout
    return None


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
        header = given.names or below_title(rows, expected)
        return as_batches(header, _of_width(rows, len(header), Path(file).name))

    return lookout.copy(repr((file, given, sorted(expected))), read)


def _rows(file: str, given: Csv, layout: _Layout) -> Iterator[list[str]]:
    encoding = "utf-8-sig" if given.encoding.lower() == "utf-8" else given.encoding
    with io.TextIOWrapper(pa.input_stream(file), encoding, newline="") as lines:
        reader = csv.reader(
            lines,
            delimiter=layout.delim.replace("\\t", "\t"),
            quotechar=layout.quote or None,
            escapechar=layout.escape if layout.escape not in (layout.quote, "") else None,
            strict=True,
        )
        try:
            yield from (row for row in reader if reader.line_num > (given.skip or 0))
        except UnicodeError:
            raise ValueError(f"it is not in {given.encoding}; {_ENCODING_REMEDY}") from None
        except csv.Error as error:
            raise ValueError(f"line {reader.line_num:,} has a stray quote ({error})") from None


def _of_width(rows: Iterator[list[str]], width: int, file: str) -> Iterator[list[str]]:
    filled = (row for row in rows if any(cell.strip() for cell in row))
    for number, row in enumerate(filled, 1):
        if len(row) != width:
            raise ValueError(f'row {number:,} of "{file}" has more or fewer cells than the header')
        yield row
