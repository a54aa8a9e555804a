"""Write a simulated campaign to a folder, and print its true effect."""

import argparse
import json
from pathlib import Path

from adlift.simulation import WORLDS, write


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m adlift.simulation", description=__doc__)
    parser.add_argument("world", choices=WORLDS)
    parser.add_argument("folder", type=Path, help="gets Parquet tables, truth.json and vars.json")
    parser.add_argument("--users", type=int, help="default: the world's own size")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    try:
        written = write(arguments.world, arguments.folder, arguments.users, arguments.seed)
    except (ValueError, OSError) as error:
        parser.error(str(error))
    print(json.dumps(written.truth, indent=2))


if __name__ == "__main__":
    main()
