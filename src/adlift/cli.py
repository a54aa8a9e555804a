"""The `adlift` command."""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from adlift import __version__
from adlift.report import studies, summary
from adlift.report.results import Results, ResultsError, read_export, read_project

_DBT_OPTIONS = {
    "project_dir": "the folder of dbt_project.yml",
    "profiles_dir": "the folder of profiles.yml",
    "profile": "a profile other than the project's",
    "target": "a target other than the profile's default",
    "vars": "YAML, for a profile that reads vars",
}


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    try:
        options.command(options)
    except ResultsError as error:
        sys.exit(f"adlift: {error}.")


def _summary(options: argparse.Namespace) -> None:
    print(summary.summarise(_read(options, summary.TABLES)))


def _report(options: argparse.Namespace) -> None:
    # Matplotlib is slow to import, and only this command draws.
    from adlift.report import page

    shown = studies.studies_in(_read(options, studies.TABLES), options.study)
    _write(options.out, page.render(shown, options.title))
    print(f"Wrote {options.out}")


def _schema(_: argparse.Namespace) -> None:
    from adlift.settings import Settings

    print(json.dumps(Settings.model_json_schema(), indent=2))


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        sys.exit(f'adlift: cannot write "{path}": {error.strerror}.')


def _read(options: argparse.Namespace, names: Iterable[str]) -> Results:
    if options.export:
        results = read_export(options.export, names)
    else:
        given = {name: value for name in _DBT_OPTIONS if (value := getattr(options, name))}
        results = read_project(given, options.schema, names)
    if not results["lift"]:
        raise ResultsError(
            "there are no results yet; list studies in adlift_studies and call dbt run"
        )
    return results


def _parser() -> argparse.ArgumentParser:
    reading = argparse.ArgumentParser(add_help=False)
    where = reading.add_argument_group(
        "where the results are", "By default, wherever dbt run, called here, would put them."
    )
    where.add_argument("--export", type=Path, metavar="FOLDER", help="read this export instead")
    for name, meaning in _DBT_OPTIONS.items():
        where.add_argument("--" + name.replace("_", "-"), help=f"as in dbt: {meaning}")
    where.add_argument("--schema", help="the results' schema, if it is not the target's")

    parser = argparse.ArgumentParser(prog="adlift", description="Show the results of adlift.")
    parser.add_argument("--version", action="version", version=f"adlift {__version__}")
    commands = parser.add_subparsers(required=True, metavar="command")
    headline = commands.add_parser("summary", parents=[reading], help="print the headline table")
    headline.set_defaults(command=_summary)
    report = commands.add_parser("report", parents=[reading], help="write the HTML report")
    report.add_argument("--out", type=Path, default="report.html", help="default: %(default)s")
    report.add_argument("--title", default="Ad lift report", help="default: %(default)s")
    report.add_argument("--study", action="append", default=[], help="only this one; repeatable")
    report.set_defaults(command=_report)
    schema = commands.add_parser("schema", help="print the JSON Schema of the settings")
    schema.set_defaults(command=_schema)
    return parser


if __name__ == "__main__":
    main()
