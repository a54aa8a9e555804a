"""Writes a simulated world from another process.

Linux counts a parent's peak memory towards the children it starts later, so the process that
measures must stay small.
"""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from adlift.simulation import Written, write


def write_world(world: str, folder: Path, users: int | None = None, seed: int = 0) -> Written:
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(write, world, folder, users, seed).result()
