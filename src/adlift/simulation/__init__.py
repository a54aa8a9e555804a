"""Simulated campaigns whose true effect is known, for the demo, the tests and the benchmarks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from adlift.simulation import (
    campaigns,
    clicks,
    confounding,
    daily_log,
    page_log,
    placements,
    publisher,
    store,
)
from adlift.simulation.files import Written, write_files
from adlift.simulation.world import Json, Tables, World

__all__ = ["WORLDS", "Simulation", "Written", "simulate", "write"]

# Each world's builder, which takes a number of users and a seed, and its default number of users.
WORLDS: dict[str, tuple[Callable[[int, int], World], int]] = {
    **{
        name: (partial(campaigns.build, campaign), campaign.users)
        for name, campaign in campaigns.CAMPAIGNS.items()
    },
    "interactions": (confounding.interactions, 20_000),
    "sparse_features": (confounding.sparse_features, 20_000),
    "many_levels": (confounding.many_levels, 20_000),
    "clicks": (clicks.build, 1_500_000),
    "store": (partial(store.build, 1, False), 100_000),
    "store_no_effect": (partial(store.build, 0, False), 100_000),
    "store_smart_bidding": (partial(store.build, 1, True), 100_000),
    **{name: (partial(publisher.build, site), 30_000) for name, site in publisher.SITES.items()},
    "ad_log": (daily_log.build, 1_000_000),
    **{
        name: (partial(page_log.build, serving), 200_000)
        for name, serving in page_log.SERVINGS.items()
    },
    **{
        f"shop_{name}": (partial(placements.build, [name], 0.5), 60_000)
        for name in placements.PLACEMENTS
    },
}


@dataclass(frozen=True)
class Simulation:
    """A world in memory. Its studies name no input; a table study reads `tables["users"]`."""

    tables: Tables
    truth: Json
    studies: list[Json]


def simulate(world: str, users: int | None = None, seed: int = 0) -> Simulation:
    """Draw a world and keep it in memory."""
    built = _build(world, users, seed)
    blocks = list(built.blocks)
    tables = {
        name: pd.concat([block[name] for block in blocks], ignore_index=True) for name in blocks[0]
    }
    return Simulation(tables, built.truth, built.studies)


def write(world: str, folder: Path | str, users: int | None = None, seed: int = 0) -> Written:
    """Write a world's Parquet tables, `truth.json` and the dbt vars in `vars.json`."""
    return write_files(_build(world, users, seed), Path(folder).resolve())


def _build(world: str, users: int | None, seed: int) -> World:
    if world not in WORLDS:
        raise ValueError(f"There is no world '{world}'. Choose one of: {', '.join(WORLDS)}.")
    if users is not None and users < 1:
        raise ValueError(f"A world needs at least one user, not {users}.")
    if seed < 0:
        raise ValueError(f"The seed must be 0 or more, not {seed}.")
    builder, default_users = WORLDS[world]
    return builder(users or default_users, seed)
