"""How near the estimates come to the truth over many seeds, and how often intervals hold it."""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks import peer
from benchmarks.measure import print_header, print_row
from harness.accuracy import estimates, summary

WORLDS = ["no_effect", "interactions", "sparse_features", "many_levels"]


def _peer_estimates(name: str, world: str, seeds: range, folder: Path) -> pd.DataFrame:
    """A peer gives no interval for the ratio, so its interval for the difference is rescaled."""
    rows = pd.DataFrame([peer.estimate(name, folder / f"{world}_{seed}") for seed in seeds])
    control_rate = rows.exposed_rate - rows.difference
    amplifier, margin = rows.exposed_rate / control_rate, 1.96 * rows.difference_se / control_rate
    return rows.assign(
        amplifier=amplifier, amplifier_low=amplifier - margin, amplifier_high=amplifier + margin
    )


def _print(world: str, tool: str, rows: pd.DataFrame) -> None:
    figures = summary(rows)
    bias = f"{figures['bias']:+.1%} ± {figures['bias_se']:.1%}"
    failed = f"{(rows.verdict == 'fail').mean():.1%}" if "verdict" in rows else ""
    print_row(world, tool, bias, f"{figures['rmse']:.3f}", f"{figures['covered']:.1%}", failed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", nargs="+", default=WORLDS)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--peers", nargs="*", choices=["doubleml-2", "doubleml-5"], default=[])
    arguments = parser.parse_args()
    print_header("world", "tool", "bias", "RMSE", "intervals that hold the truth", "verdict `fail`")
    for world_name in arguments.worlds:
        with tempfile.TemporaryDirectory() as scratch:
            place = world_name, range(arguments.seeds), Path(scratch)
            ours = estimates(*place)
            _print(world_name, "adlift", ours)
            for peer_name in arguments.peers:
                theirs = _peer_estimates(peer_name, *place).assign(truth=ours.truth.iloc[0])
                _print(world_name, peer.PEERS[peer_name], theirs)
