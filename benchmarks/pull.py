"""The time and memory of pulling a table from PostgreSQL, at two sizes ten times apart.

Call it in a dbt project whose target is a PostgreSQL server. The server makes the rows up, so
nothing is written there:

    PYTHONPATH=/path/to/adlift python -m benchmarks.pull
"""

import argparse
import subprocess
import sys
from functools import partial

from adlift.remote import connected
from adlift.running.scratch import scratch_folder
from adlift.user_project import find_project
from benchmarks.measure import measure, print_header, print_row

EVENTS = """(
    select
        n as user_id,
        timestamptz '2026-03-01' + n * interval '1 ms' as event_at,
        'placement ' || n % 20 as placement,
        cast(n % 1000 / 100.0 as numeric(10, 2)) as cost,
        n % 50 = 0 as clicked,
        md5(cast(n as text)) as event_id
    from (select generate_series(1, {rows}) as n) as numbers
) as events"""


def pull(rows: int) -> None:
    project, source = find_project({}), EVENTS.format(rows=rows)
    if not project:
        sys.exit(__doc__)
    with (
        scratch_folder() as folder,
        connected(project.profile.credentials, None) as remote,
        remote.reading(),
    ):
        assert remote.download(source, remote.fields(source), folder / "rows.parquet") == rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="the smaller size")
    parser.add_argument("--once", action="store_true", help="only pull, in this process")
    options = parser.parse_args()
    if options.once:
        return pull(options.rows)
    print_header("rows", "time", "peak memory")
    for rows in (options.rows, 10 * options.rows):
        command = [sys.executable, "-m", "benchmarks.pull", "--once", f"--rows={rows}"]
        start = partial(subprocess.Popen, command, stdout=subprocess.PIPE, text=True)
        print_row(f"{rows:,}", *measure(start).cells())
    return None


if __name__ == "__main__":
    main()
