"""How time and the driver's memory grow with the rows, on Spark with separate executors."""

import argparse
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

from adlift.simulation import write
from benchmarks.measure import apart, print_header, print_row
from harness.project import Project, Variables
from harness.spark import LOCAL_CLUSTER, spark_project


def run_watched(project: Project, variables: Variables) -> dict[str, float]:
    """Run dbt, and return the peak resident gigabytes of the driver's `python` and `java`."""
    peaks: dict[str, float] = defaultdict(float)
    with project.start("run", variables=variables) as process, ThreadPoolExecutor() as pool:
        output = pool.submit(process.communicate)
        dbt = psutil.Process(process.pid)
        while not output.done():
            with suppress(psutil.NoSuchProcess):
                # Executors are grandchildren.
                for name, part in [("python", dbt), *((c.name(), c) for c in dbt.children())]:
                    peaks[name] = max(peaks[name], part.memory_info().rss / 2**30)
            time.sleep(0.2)
    if process.returncode:
        raise RuntimeError(f"dbt failed:\n{output.result()[0][-4000:]}")
    return peaks


def measure_size(world: str, users: int, master: str, folder: Path) -> None:
    written = apart(write, world, folder, users)
    variables = written.variables | {"adlift_export": str(folder / "export")}
    began = time.perf_counter()
    peaks = run_watched(spark_project(folder, master), variables)
    seconds = time.perf_counter() - began
    lift = pd.read_parquet(folder / "export/latest/adlift_lift.parquet")
    row = lift.sort_values(["arm", "metric"]).iloc[0]
    if row.kind == "portfolio":
        figure, truth = "incremental", written.truth[row.arm][row.metric]
    else:
        figure, truth = "amplifier", written.truth["amplifier"]
    estimate = "{:.4g} ({:.4g} to {:.4g})".format(*row[[figure, f"{figure}_low", f"{figure}_high"]])
    print_row(
        f"{users:,}",
        f"{seconds:.0f} s",
        f"{peaks['python']:.2f} GB",
        f"{peaks['java']:.2f} GB",
        row.reason if pd.isna(row[figure]) else estimate,
        f"{truth:.4g}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--world", default="internet_provider", help="a table study or a portfolio")
    parser.add_argument("--users", type=int, nargs="+", default=[300_000, 3_000_000])
    parser.add_argument("--master", default=LOCAL_CLUSTER)
    options = parser.parse_args()
    print_header("users", "time", "driver's Python", "driver's JVM", "estimate", "truth")
    for users in options.users:
        with tempfile.TemporaryDirectory() as folder:
            measure_size(options.world, users, options.master, Path(folder))


if __name__ == "__main__":
    main()
