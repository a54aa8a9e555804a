"""Time a whole `dbt run`, from a cold start, on inputs of many shapes."""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

import duckdb

from adlift.simulation import write
from benchmarks.measure import apart, measure, print_header, print_row
from harness.project import Project, Variables

Shape = Callable[[Path], list[Variables]]


def world(name: str, users: int, seed: int = 23, **settings: object) -> Shape:
    def studies(folder: Path) -> list[Variables]:
        study = write(name, folder, users, seed).variables["adlift_studies"][0]
        return [{**study, **settings}]

    return studies


def rewritten(
    shape: Shape, columns: str, file: str = "rewritten.parquet", **settings: object
) -> Shape:
    """Another shape's table, passed through a select list."""

    def studies(folder: Path) -> list[Variables]:
        (study,) = shape(folder)
        with duckdb.connect() as connection:
            users = f"select {columns} from read_parquet('{study['table']['path']}')"
            connection.execute(f"copy ({users}) to '{folder / file}'")
        return [{**study, "table": {"path": str(folder / file)}, **settings}]

    return studies


def many_studies(folder: Path) -> list[Variables]:
    studies = [world("no_effect", 5_000, seed)(folder / str(seed))[0] for seed in range(100)]
    return [{**study, "name": str(number)} for number, study in enumerate(studies)]


NOISE = ", ".join(f"cast(hash(user_id, {k}) % 100 as integer) as noise_{k}" for k in range(480))
SHAPES: dict[str, Shape] = {
    "no studies": lambda folder: [],
    "5,000 users": world("no_effect", 5_000),
    "100 studies of 5,000 users": many_studies,
    "500 features, 200,000 users": rewritten(
        world("no_effect", 200_000), f"*, {NOISE}", features="*"
    ),
    "a dense numeric outcome, 10 million users": rewritten(
        world("no_effect", 10_000_000),
        "*, page_views + 50 * converted::int + hash(user_id) % 1000 / 50 + 1 as spend",
        outcomes="spend",
    ),
    "half exposed, 10 million users": rewritten(
        world("no_effect_rare", 10_000_000),
        "* replace (exposed or hash(user_id) % 9 < 4 as exposed)",
    ),
    "CSV, 2.8 million users": rewritten(world("auto_synergy", 2_800_000), "*", "users.csv"),
    "no user id, 2.8 million users": world("auto_synergy", 2_800_000, user_id=None),
    "user scores, 2.8 million users": world("auto_synergy", 2_800_000, user_scores=True),
    "18.7 million users": world("internet_provider", 18_700_000),
    "187 million users": world("internet_provider", 187_000_000),
}


def _prepare(name: str, folder: Path) -> list[Variables]:
    return SHAPES[name](folder)


def time_shape(name: str, folder: Path) -> None:
    studies = apart(_prepare, name, folder)
    cost = measure(lambda: Project(folder).start("run", variables={"adlift_studies": studies}))
    print_row(name, *cost.cells(), *(_accuracy(folder) if len(studies) == 1 else ["", ""]))


def _accuracy(folder: Path) -> list[str]:
    """The larger the study, the narrower the interval in which a small bias has to fit."""
    lift, truth = Project(folder).row("lift"), json.loads((folder / "truth.json").read_text())
    interval = f"{lift.amplifier_low:.3f} to {lift.amplifier_high:.3f}"
    return [f"{lift.amplifier:.3f} ({interval})", f"{truth['amplifier']:.3f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="time only the shapes whose names hold one")
    words = parser.parse_args().words or [""]
    print_header("input", "time", "memory", "amplifier", "truth")
    for shape_name in (name for name in SHAPES if any(word in name for word in words)):
        with tempfile.TemporaryDirectory() as scratch:
            time_shape(shape_name, Path(scratch))
