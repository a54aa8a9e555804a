"""Opens a source, a ref or files as they are, before `where` and `columns`."""

import re
from collections import defaultdict
from dataclasses import replace

from adlift.inputs.columns import TIME_TYPES, Input, columns_of, key_of
from adlift.inputs.csv_files import read_csv
from adlift.inputs.lookout import Lookout
from adlift.inputs.workbooks import read_workbooks
from adlift.mistakes import MistakeError
from adlift.settings import Csv, Relation
from adlift.warehouse import EngineError
from adlift.warehouse.duckdb import DuckDB, family_of

_FORMATS = {"csv": "csv|tsv|txt", "json": "jsonl|ndjson", "xlsx": "xlsx"}
_TYPE_WORDS = {"date": "dates", "timestamp": "times without a zone", "timestamptz": "zoned times"}


def open_whole(lookout: Lookout, place: str, relation: Relation, expected: set[str]) -> Input:
    """`expected` are the keys of columns that tell a header from a title above it."""
    try:
        if relation.path is None:
            source = lookout.dbt_relations[relation.dbt_name]
            return Input(lookout, place, source, columns_of(lookout, source))
        opened = _open_files(lookout, place, relation, relation.path, expected)
    except (EngineError, OSError, ValueError) as error:
        name = relation.path or relation.table or relation.ref
        raise MistakeError(place, f'cannot read "{name}": {error}') from None
    no_rows = f"(select * from {opened.source} limit 0) as no_rows"
    return replace(opened, source=no_rows) if lookout.is_empty else opened


def _open_files(
    lookout: Lookout, place: str, relation: Relation, path: str, expected: set[str]
) -> Input:
    form, csv = _format_of(relation, path), relation.csv or Csv()
    if form == "xlsx":
        source = read_workbooks(
            lookout, path, relation.sheet, expected, csv.decimal_separator or "."
        )
        return Input(lookout, place, source, columns_of(lookout, source), is_all_text=True, csv=csv)
    if not isinstance(lookout.warehouse, DuckDB):
        if form == "csv":
            raise ValueError("on Spark, load a CSV file into a table, and name that as a source")
        source = f"{form}.{lookout.dialect.identifier(path)}"
        return Input(lookout, place, source, columns_of(lookout, source))
    if form == "parquet":
        return _open_parquet(lookout, place, path)
    if form == "json":
        source = _read_json(lookout, path)
    else:
        source, delimiter = read_csv(lookout, path, csv, expected)
        csv = csv.model_copy(update={"delim": delimiter})
    return Input(lookout, place, source, columns_of(lookout, source), is_all_text=True, csv=csv)


def _format_of(relation: Relation, path: str) -> str:
    for form, suffixes in _FORMATS.items():
        if re.search(rf"(?i)\.({suffixes})(\.(gz|zst))?$", path):
            return form
    return "csv" if relation.csv else "parquet"


def _open_parquet(lookout: Lookout, place: str, path: str) -> Input:
    files = lookout.dialect.text(path)
    if not re.search(r"[*?[]", path):
        source = f"read_parquet({files})"
        return Input(lookout, place, source, columns_of(lookout, source))

    # The reader would turn one file's wall times into another's instants without a word.
    source = f"read_parquet({files}, union_by_name = true)"
    columns = columns_of(lookout, source)
    seen: dict[str, dict[str, str]] = defaultdict(dict)
    for row in lookout.query(f"""
        select name, duckdb_type as type, min(file_name) as file from parquet_schema({files})
        where duckdb_type is not null group by all order by all
    """):
        seen[key_of(row["name"])][family_of(row["type"])] = row["file"]
    for key, column in columns.items():
        files_by_type = {kind: file for kind, file in seen[key].items() if kind != "other"}
        if len(files_by_type) > 1 and set(files_by_type) & set(TIME_TYPES):
            parts = (f'{_TYPE_WORDS.get(k, k)} in "{file}"' for k, file in files_by_type.items())
            columns[key] = replace(column, clash=" but ".join(parts))
    return Input(lookout, place, source, columns)


def _read_json(lookout: Lookout, path: str) -> str:
    """Scalars stay text, as in CSV: the reader's guesses would drop zones and round long ids."""
    sql = lookout.dialect
    start = f"read_json({sql.text(path)}, format = 'newline_delimited'"
    found = lookout.query(f"describe from {start}, sample_size = -1, union_by_name = true)")
    types = {row["column_name"]: row["column_type"] for row in found}
    listed = ", ".join(
        f"{sql.text(name)}: {sql.text(kind if kind.endswith((')', ']')) else 'VARCHAR')}"
        for name, kind in types.items()
    )
    return f"{start}, columns = {{{listed}}})"
