"""The inputs and a study of event logs."""

import re
from pathlib import Path

from adlift.inputs.columns import key_of
from adlift.inputs.logs import LOGS
from adlift.starter.layout import UNKNOWN, line, listed, note, scalar
from adlift.starter.surveys import Survey
from adlift.starter.tables import EXPOSURE, USER_ID, feature_lines

_TIME = ("event_at", "(event_)?(time|timestamp|date|datetime|ts)", ".*_(at|time|date|ts)", "day")
_SPELLINGS = {
    "user_id": USER_ID,
    "event_at": _TIME,
    "category": ("category", "page_type|section"),
    "placement": ("placement", "(placement|campaign|line_item|channel|ad|creative)(_name|_id)?"),
    "cost": ("cost", "(media_)?(cost|spend)(_usd|_eur)?"),
    "outcome": ("outcome", "(conversion|event|goal)(_name|_type)?"),
    "value": ("value", "(order_)?(revenue|amount|total|value)(_usd|_eur)?"),
    "audience": ("audience", "(audience|segment|list)(_name|_id)?"),
}
_MOST_LOG_COLUMNS = 4
_FILE_NAMES = {
    "impressions": "impression|exposure|send|sent|(^|_)ads?($|_)",
    "outcomes": "outcome|conversion|order|purchase|sale|transaction",
    "audiences": "audience",
    "activity": "activity|view|visit|session|brows",
}


def log_of(survey: Survey) -> str | None:
    """Which log the file is, if it is one: by its own name, or else by its columns."""
    user = survey.first(*USER_ID)
    if not user or not survey.first(*_TIME) or survey.first(EXPOSURE[0]):
        return None
    stem = Path(survey.path).name.partition(".")[0].lower()
    by_name = (log for log, pattern in _FILE_NAMES.items() if re.search(pattern, stem))
    by_column = (log for log, (naming, _) in LOGS.items() if survey.first(naming))
    if user.levels == user.rows and not survey.first("event_at"):
        # One row for each user, with a date such as that of the sign-up.
        return next(by_name, None) if len(survey.columns) <= _MOST_LOG_COLUMNS else None
    by_synonym = (log for log in _FILE_NAMES if survey.first(*_SPELLINGS[LOGS[log][0]]))
    return next(by_name, None) or next(by_column, None) or next(by_synonym, "activity")


def input_line(name: str, survey: Survey) -> str:
    """`name` is a log, users or identities."""
    naming, money = LOGS.get(name, (None, None))
    mapped = []
    for ours in filter(None, ["user_id", naming and "event_at", naming, money]):
        theirs = survey.first(*_SPELLINGS[ours])
        if theirs and key_of(theirs.name) != ours:
            mapped.append(f"{ours}: {scalar(theirs.name)}")
        elif not theirs and ours == naming and name != "activity":
            # All its rows are then of one kind.
            mapped.append(f"""{ours}: {{sql: "'{ours}'"}}""")
    columns = f", columns: {{{', '.join(mapped)}}}" if mapped else ""
    return f"adlift_{name}: {{path: {scalar(survey.path)}{columns}}}"


def log_study(inputs: dict[str, Survey]) -> list[str]:
    placements, outcomes = (_names(inputs, log) for log in ("impressions", "outcomes"))
    lines = [
        "  - name: all_ads",
        line("    kind: portfolio", "every impression of every placement"),
        line(f"    # placement: {listed(placements)}", "to measure only some"),
        note(f"The commonest outcomes are {listed(outcomes)}.", 4),
        f"    outcomes: {listed(outcomes[:1])}",
        line("    # null_outcomes: []", "what the ad cannot cause: a test of the method"),
        line("    last_days: 28", "or start: and end:"),
        line("    window_days: 7", "how long after the ad an outcome counts"),
        line("    # margin: 0.3", "the share of revenue that is profit before ads"),
    ]
    if users := inputs.get("users"):
        user = users.first(*USER_ID)
        lines += feature_lines([each for each in users.columns if each is not user])
    return lines


def _names(inputs: dict[str, Survey], log: str) -> list[str]:
    if log not in inputs:
        return [UNKNOWN]
    naming = LOGS[log][0]
    column = inputs[log].first(*_SPELLINGS[naming])
    return (column.commonest() or [UNKNOWN]) if column else [naming]
