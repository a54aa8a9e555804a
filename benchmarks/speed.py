"""Time whole commands, from a cold start, on the inputs of benchmarks/shapes.py.

python -m benchmarks.speed [WORD ...] [--beside CHECKOUT] [--adlift-run]
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.measure import apart, measure, print_header, print_row
from benchmarks.shapes import SHAPES
from harness.project import DBT, Project, Variables

Command = Callable[[Variables, Path], subprocess.Popen[str]]


def _prepare(name: str, folder: Path) -> Variables:
    return SHAPES[name](folder)


def _dbt_run(checkout: Path | None, variables: Variables, folder: Path) -> subprocess.Popen[str]:
    return Project(folder, checkout=checkout).start("run", variables=variables)


def _adlift_run(variables: Variables, folder: Path) -> subprocess.Popen[str]:
    (folder / "studies.yml").write_text(json.dumps(variables))
    command = [str(DBT.with_name("adlift")), "run", "studies.yml"]
    return subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="time only the shapes whose names hold one")
    parser.add_argument("--beside", type=Path, help="another checkout, after its `make setup`")
    parser.add_argument("--adlift-run", action="store_true", help="time that command too")
    given = parser.parse_args()
    commands: dict[str, Command] = {"`dbt run`": partial(_dbt_run, None)}
    if given.adlift_run:
        commands["`adlift run`"] = _adlift_run
    if given.beside:
        commands[given.beside.name] = partial(_dbt_run, given.beside.resolve())

    print_header("input", *(cell for command in commands for cell in (command, "memory")))
    for name in (name for name in SHAPES if any(word in name for word in given.words or [""])):
        with tempfile.TemporaryDirectory() as inputs:
            variables, cells = apart(_prepare, name, Path(inputs)), []
            for start in commands.values():
                with tempfile.TemporaryDirectory() as outputs:
                    cells += measure(partial(start, variables, Path(outputs))).cells()
        print_row(name, *cells)


if __name__ == "__main__":
    main()
