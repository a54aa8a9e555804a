"""The text of a studies.yml to start from."""

from collections.abc import Sequence
from pathlib import Path

from adlift.mistakes import MistakeError
from adlift.running.rehearsal import local_duckdb, lookout_on
from adlift.starter.layout import UNKNOWN, note
from adlift.starter.logs import input_line, log_of, log_study
from adlift.starter.surveys import Survey, survey
from adlift.starter.tables import USER_ID, table_study


def studies_file(paths: Sequence[str]) -> str:
    with local_duckdb() as session:
        lookout = lookout_on(session)
        surveys = [survey(lookout, path) for path in dict.fromkeys(paths)]
        lines = _of_logs(surveys) if any(map(log_of, surveys)) else _of_tables(surveys)
    text = "\n".join(lines)
    advice = "adlift guessed all this from the columns' names. Check each line"
    advice += f", and replace each {UNKNOWN}." if UNKNOWN in text else "."
    return f"{note(advice)}\n{text}\n"


def _of_tables(surveys: Sequence[Survey]) -> list[str]:
    stems = [Path(each.path).name.partition(".")[0] for each in surveys]
    lines = ["adlift_studies:"]
    for each, stem in zip(surveys, stems, strict=True):
        lines += table_study(each, stem if stem and stems.count(stem) == 1 else each.path)
    return lines


def _of_logs(surveys: Sequence[Survey]) -> list[str]:
    inputs: dict[str, Survey] = {}
    for each in surveys:
        if not each.first(*USER_ID):
            raise MistakeError("init", f'"{each.path}" has no column that looks like a user id')
        is_identities = each.first("user_id") and each.first("person_id")
        name = log_of(each) or ("identities" if is_identities else "users")
        if name in inputs:
            raise MistakeError(
                "init",
                f'"{inputs[name].path}" and "{each.path}" both look like adlift_{name}; leave one '
                "out, or name parts of one log with a quoted pattern, such as 'part_*.csv'",
            )
        inputs[name] = each
    missing = [name for name in ("impressions", "outcomes") if name not in inputs]
    if not inputs.keys() & {"activity", "users"}:
        missing.append("activity")
    return [
        *(input_line(name, each) for name, each in inputs.items()),
        *(f"adlift_{name}: {{path: {UNKNOWN}}}" for name in missing),
        "# adlift_timezone: UTC  # where days begin, and how to read times without a zone",
        "",
        "adlift_studies:",
        *log_study(inputs),
    ]
