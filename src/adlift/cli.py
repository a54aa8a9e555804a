"""The `adlift` command. Each command imports its own, so that none waits for another's."""

import argparse
import json
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from dotenv import find_dotenv, load_dotenv

from adlift import __version__
from adlift.mistakes import MistakeError
from adlift.report import studies, summary
from adlift.report.results import Results, read_database, read_export, read_project
from adlift.terminal import CommandError, show, tell, write
from adlift.user_project import DBT_OPTIONS, UserProject, find_project, flag

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> None:
    # As dbt does, so that both see the same environment.
    load_dotenv(find_dotenv(usecwd=True))
    try:
        options = _parser().parse_args(arguments)
        options.command(options)
    except CommandError as error:
        sys.exit(f"adlift: {error}{'' if str(error).endswith('?') else '.'}")
    except MistakeError as mistake:
        sys.exit(f"adlift: {mistake}")
    except ModuleNotFoundError as error:
        if "duckdb" not in str(error.name):
            raise
        sys.exit("adlift: this command needs DuckDB; install adlift with the extra duckdb.")
    except KeyboardInterrupt:
        tell("adlift: interrupted.")
        sys.exit(INTERRUPTED)
    finally:
        # argparse leaves its help in the buffer.
        write(sys.stdout, "")


def _init(options: argparse.Namespace) -> None:
    from adlift.starter.studies_file import studies_file

    if options.out.exists():
        raise CommandError(f'"{options.out}" exists already; move it away, or give another --out')
    _write(options.out, studies_file(options.files))
    show(f"Wrote {options.out}. Check its guesses, then call: adlift run {options.out}")


def _run(options: argparse.Namespace) -> None:
    home = _home(options)
    variables = _variables(options, home)
    from adlift.running.run import run_studies

    results = run_studies(variables, home, options.schema, summary.TABLES, options.verbose)
    tell("")
    show(summary.summarise(results) if results["lift"] else "No study is listed.")


def _check(options: argparse.Namespace) -> None:
    home = _home(options)
    variables = _variables(options, home) if options.studies else None
    from adlift.running.check import check

    check(variables, home, options.schema)


def _summary(options: argparse.Namespace) -> None:
    show(summary.summarise(_read(options, summary.TABLES)))


def _report(options: argparse.Namespace) -> None:
    from adlift.report import page

    shown = studies.studies_in(_read(options, studies.TABLES), options.study)
    _write(options.out, page.render(shown, options.title))
    show(f"Wrote {options.out}")


def _schema(_: argparse.Namespace) -> None:
    from adlift.settings import Settings

    show(json.dumps(Settings.model_json_schema(), indent=2))


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise CommandError(f'cannot write "{path}": {error.strerror}') from error


def _home(options: argparse.Namespace) -> UserProject | Path:
    """Where the results are: in a project's target, or in a DuckDB file."""
    given = {name: value for name in DBT_OPTIONS if (value := getattr(options, name))}
    if options.database and (others := sorted(given.keys() - {"vars"})):
        raise CommandError(f"give either --database or {flag(others[0])}")
    return (
        options.database
        or find_project(given)
        or Path(os.getenv("ADLIFT_DATABASE", "adlift.duckdb"))
    )


def _variables(options: argparse.Namespace, home: UserProject | Path) -> dict[str, Any]:
    from adlift.running.variables import read_variables

    folder = home.folder if isinstance(home, UserProject) else None
    return read_variables(options.studies, folder, options.vars)


def _read(options: argparse.Namespace, names: Iterable[str]) -> Results:
    if options.export:
        results = read_export(options.export, names)
    elif isinstance(home := _home(options), Path):
        results = read_database(home, options.schema, names)
    else:
        results = read_project(home, options.schema, names)
    if not results["lift"]:
        raise CommandError("there are no results yet; list studies in adlift_studies and run them")
    return results


def _home_options(is_reading: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    where = parser.add_argument_group(
        "where the results are",
        "In a dbt project, in its target. Elsewhere, in the file adlift.duckdb.",
    )
    for name, meaning in DBT_OPTIONS.items():
        where.add_argument(flag(name), help=f"as in dbt: {meaning}")
    where.add_argument("--schema", help="the results' schema, if it is not the target's")
    where.add_argument("--database", type=Path, metavar="FILE", help="this DuckDB file instead")
    if is_reading:
        where.add_argument("--export", type=Path, metavar="FOLDER", help="this export instead")
    return parser


def _parser() -> argparse.ArgumentParser:
    running, reading = [_home_options(False)], [_home_options(True)]
    parser = argparse.ArgumentParser(prog="adlift", description="Measure what ads caused.")
    parser.add_argument("--version", action="version", version=f"adlift {__version__}")
    commands = parser.add_subparsers(required=True, metavar="command")

    init = commands.add_parser("init", help="write a studies.yml to start from")
    init.add_argument("files", nargs="+", metavar="FILE", help="a table of users, or event logs")
    init.add_argument("--out", type=Path, default="studies.yml", help="default: %(default)s")
    init.set_defaults(command=_init)
    run = commands.add_parser("run", parents=running, help="run the studies, and print the summary")
    run.add_argument("studies", nargs="?", type=Path, default="studies.yml", help="a YAML file")
    run.add_argument("--verbose", action="store_true", help="show dbt's own lines")
    run.set_defaults(command=_run)
    check = commands.add_parser("check", parents=running, help="try a warehouse, or the settings")
    check.add_argument("studies", nargs="?", type=Path, help="a YAML file, to check it too")
    check.set_defaults(command=_check)
    headline = commands.add_parser("summary", parents=reading, help="print the headline table")
    headline.set_defaults(command=_summary)
    report = commands.add_parser("report", parents=reading, help="write the HTML report")
    report.add_argument("--out", type=Path, default="report.html", help="default: %(default)s")
    report.add_argument("--title", default="Ad lift report", help="default: %(default)s")
    report.add_argument("--study", action="append", default=[], help="only this one; repeatable")
    report.set_defaults(command=_report)
    schema = commands.add_parser("schema", help="print the JSON Schema of the settings")
    schema.set_defaults(command=_schema)
    return parser


if __name__ == "__main__":
    main()
