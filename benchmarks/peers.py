"""Time a whole `dbt run` beside its peers on the same file."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from adlift.simulation import write
from benchmarks.measure import Cost, apart, measure, print_header, print_row
from benchmarks.peer import PEERS
from harness.project import ROOT, Project


def compare(world: str, peers: list[str], seed: int, folder: Path) -> None:
    written = apart(write, world, folder, None, seed)
    project, truth = Project(folder), written.truth["amplifier"]
    # The second run fits everything again, but dbt has kept its parsed project.
    for tool in ("adlift, first run", "adlift, next run"):
        cost = measure(lambda: project.start("run", variables=written.variables))
        _print(world, tool, cost, project.row("estimates", estimator="doubly_robust"), truth)
    for peer in peers:
        cost = _measure_peer(peer, folder)
        _print(world, PEERS[peer], cost, json.loads(cost.output), truth)


def _measure_peer(peer: str, folder: Path) -> Cost:
    command = [sys.executable, "-m", "benchmarks.peer", peer, str(folder)]
    return measure(lambda: subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True))


def _print(world: str, tool: str, cost: Cost, effect: Mapping[str, float], truth: float) -> None:
    control_rate = effect["exposed_rate"] - effect["difference"]
    amplifier = effect["exposed_rate"] / control_rate
    precision = [f"{amplifier:.3f}", f"{amplifier - truth:+.3f}"]
    precision += [
        f"{effect['difference_se']:.2e}",
        f"±{1.96 * effect['difference_se'] / control_rate:.3f}",
    ]
    print_row(
        world,
        tool,
        *cost.cells(),
        *(["not comparable", "", "", ""] if tool == "EconML" else precision),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", nargs="+", default=["phone_system", "internet_provider"])
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    print_header(
        "world", "tool", "time", "memory", "amplifier", "error", "SE of the difference", "interval"
    )
    for name in arguments.worlds:
        with tempfile.TemporaryDirectory() as scratch:
            compare(name, arguments.peers, arguments.seed, Path(scratch))
