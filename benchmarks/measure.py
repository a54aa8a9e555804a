"""The time and memory of a whole process, and tables of such figures."""

import os
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float
    output: str

    def cells(self) -> list[str]:
        return [f"{self.seconds:.1f} s", f"{self.gigabytes:.2f} GB"]


def measure(start: Callable[[], subprocess.Popen[str]]) -> Cost:
    """`start` must pipe the process's output. Memory is its peak resident size, on Linux."""
    began = time.perf_counter()
    with start() as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{process.args!r:.200} failed:\n{output[-4000:]}")
    return Cost(time.perf_counter() - began, usage.ru_maxrss / 2**20, output)


def apart[Result](work: Callable[..., Result], *arguments: object) -> Result:
    """Call in another process. Linux counts a parent's peak memory towards its later children."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(work, *arguments).result()


def print_header(*names: str) -> None:
    print_row(*names)
    print_row(*["---"] * len(names))


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
