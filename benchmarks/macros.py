"""Time each public macro on a large DuckDB table."""

import argparse
import tempfile
import time
from pathlib import Path

import duckdb

from benchmarks.measure import print_header, print_row
from harness.project import Project

CALLS = {
    "weighted_rate": "weighted_rate('t', 'y', 'w')",
    "weighted_effect": "weighted_effect('t', 'y', 'z', 'w')",
    "weighted_effect, 12 groups": "weighted_effect('t', 'y', 'z', 'w', group_by='region')",
    "doubly_robust_effect": "doubly_robust_effect('t', 'y', 'z', 'w', 'z', 'prediction')",
    "click_strata": "click_strata('t', 'y', 'z', 'visits < 200', 'w', 'z', 'prediction')",
    "mean_test, 1,000 values": "mean_test('t', 'visits', 'z', 'w')",
    "mean_test, no ties": "mean_test('t', 'w', 'z', 'w')",
    "rank_test, 1,000 values": "rank_test('t', 'visits', 'z', 'w')",
    "rank_test, no ties": "rank_test('t', 'w', 'z', 'w')",
}
E_VALUE = "select avg({{ adlift.e_value('w') }}) from t"
TABLE = """
    create table t as select
        random() < 0.3 as z, random() < 0.05 as y, random() + 0.5 as w, random() / 10 as prediction,
        cast(1000 * random() as integer) as visits, range % 12 as region
    from range(?)
"""


def time_macros(rows: int, folder: Path, words: list[str], beside: Path | None) -> None:
    templates = {name: f"{{{{ adlift.{call} }}}}" for name, call in CALLS.items()}
    templates["e_value"] = E_VALUE
    checkouts = {"time": None} | ({beside.name: beside.resolve()} if beside else {})
    versions = [Project(folder, checkout=each).compile(templates) for each in checkouts.values()]
    with duckdb.connect(folder / "large.duckdb", config={"memory_limit": "4GB"}) as connection:
        connection.execute(TABLE, [rows]).fetchall()
        print_header("macro", *checkouts)
        for name in (name for name in templates if any(word in name for word in words or [""])):
            print_row(name, *(_timed(connection, queries[name]) for queries in versions))


def _timed(connection: duckdb.DuckDBPyConnection, query: str) -> str:
    began = time.perf_counter()
    connection.execute(query).fetchall()
    return f"{time.perf_counter() - began:.1f} s"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000_000)
    parser.add_argument("words", nargs="*", help="time only the macros whose names hold one")
    parser.add_argument("--beside", type=Path, help="another checkout, after its `make setup`")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        time_macros(given.rows, Path(scratch), given.words, given.beside)
