"""Reads .xlsx files. No engine has a reader built in, so a sheet is copied to a working table."""

import glob
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from adlift.inputs.grids import as_batches, below_title, header_line
from adlift.inputs.lookout import Lookout
from adlift.mistakes import suggestion


def read_workbooks(
    lookout: Lookout, path: str, sheet: str | None, expected: set[str], mark: str
) -> str:
    """`mark` is the decimal mark with which its text cells will be read."""

    def read() -> pa.RecordBatchReader:
        pattern = str(Path(path).expanduser())
        files = [pattern] if Path(pattern).exists() else sorted(glob.glob(pattern))  # noqa: PTH207
        if not files:
            raise ValueError("No files found")
        tables = []
        for file in files:
            rows = iter(_sheet(file, sheet, expected, mark))
            tables.append(as_batches(*below_title(rows, expected)).read_all())
        return pa.concat_tables(tables, promote_options="default").to_reader()

    return lookout.copy(repr((path, sheet, mark, sorted(expected))), read)


def _sheet(file: str, name: str | None, expected: set[str], mark: str) -> list[list[str]]:
    try:
        workbook = CalamineWorkbook.from_path(file)
        if name is not None and name not in workbook.sheet_names:
            raise ValueError(f'it has no sheet "{name}"{suggestion(name, workbook.sheet_names)}')
        sheets = {}
        for each in [name] if name else workbook.sheet_names:
            cells = workbook.get_sheet_by_name(each, load_merged_cells=False).to_python()
            sheets[each] = [[_text(cell, mark) for cell in row] for row in cells]
    except CalamineError as error:
        raise ValueError(str(error)) from None
    fitting = [each for each, rows in sheets.items() if header_line(rows, expected) is not None]
    if len(fitting) > 1:
        raise ValueError(f'the sheets {", ".join(fitting)} all fit; say which with the key "sheet"')
    return sheets[next(iter(fitting or sheets))]


def _text(cell: object, mark: str) -> str:
    """A sheet keeps 15 digits of a number. An id with more must show that it lost some."""
    if isinstance(cell, float) and cell.is_integer():
        return f"{cell:.0f}" if abs(cell) < 1e15 else f"{cell:.14e}"
    return str(cell).replace(".", mark) if isinstance(cell, float) else str(cell)
