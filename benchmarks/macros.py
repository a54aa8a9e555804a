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


def time_macros(rows: int, folder: Path) -> None:
    templates = {name: f"{{{{ adlift.{call} }}}}" for name, call in CALLS.items()}
    queries = Project(folder).compile(templates | {"e_value": E_VALUE})
    with duckdb.connect(folder / "large.duckdb", config={"memory_limit": "4GB"}) as connection:
        connection.execute(TABLE, [rows]).fetchall()
        print_header("macro", "time")
        for name, query in queries.items():
            began = time.perf_counter()
            connection.execute(query).fetchall()
            print_row(name, f"{time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000_000)
    with tempfile.TemporaryDirectory() as scratch:
        time_macros(parser.parse_args().rows, Path(scratch))
