"""A world as files that dbt can read."""

import json
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from adlift.simulation.world import Json, Tables, World


@dataclass(frozen=True)
class Written:
    """The contents of `truth.json` and `vars.json`."""

    truth: Json
    variables: Json


def write_files(world: World, folder: Path) -> Written:
    folder.mkdir(parents=True, exist_ok=True)
    variables = _variables(world.studies, _write_tables(world.blocks, folder))
    (folder / "truth.json").write_text(json.dumps(world.truth, indent=2))
    (folder / "vars.json").write_text(json.dumps(variables, indent=2))
    return Written(world.truth, variables)


def _write_tables(blocks: Iterable[Tables], folder: Path) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    writers = {}
    with ExitStack() as open_files:
        for block in blocks:
            for name, frame in block.items():
                rows = pa.Table.from_pandas(frame, preserve_index=False)
                if name not in paths:
                    paths[name] = folder / f"{name}.parquet"
                    writer = pq.ParquetWriter(paths[name], rows.schema)
                    writers[name] = open_files.enter_context(writer)
                writers[name].write_table(rows)
    return paths


def _variables(studies: list[Json], paths: dict[str, Path]) -> Json:
    relations = {name: {"path": str(path)} for name, path in paths.items()}
    if "impressions" in relations:
        logs = {f"adlift_{name}": relation for name, relation in relations.items()}
        return {**logs, "adlift_studies": studies}
    return {"adlift_studies": [{**study, "table": relations["users"]} for study in studies]}
