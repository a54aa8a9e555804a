"""Why a comparison or a measure is not estimable. SQL names the problem and gives its facts."""

from adlift.checks.check import Sentence
from adlift.checks.facts import Facts, count, log_end
from adlift.mistakes import suggestion


def said(problem: str | None) -> str | None:
    facts = Facts({}, problem)
    return _PROBLEMS[facts.problem](facts) if problem else None


def _empty_group(f: Facts) -> str:
    groups = "Both the exposed and the control group are"
    if f.exposed or f.controls:
        groups = f"The {'control' if f.exposed else 'exposed'} group is"
    after = (
        f" after {count(f.left_out)} rows were left out (see adlift_attrition)"
        if f.left_out
        else ""
    )
    example = f', some with the exposure "{f.example}"' if f.example else ""
    return f"{groups} empty{after}{example}; check the exposure column and its labels."


def _unknown_name(f: Facts) -> str:
    advice = suggestion(f.name, f.known or []) or '; it has no rows, so check it and its "where".'
    return f'There is no "{f.name}" in adlift_{f.log_name}{advice}'


def _nobody_exposed(f: Facts) -> str:
    why = f', most often for the reason "{f.rule} ({count(f.users)})"' if f.rule else ""
    if f.kind == "portfolio":
        return f"Nothing was served from {f.first_day} to {f.last_day}; check the dates and names."
    remedy = "check the dates, and see adlift_attrition"
    if f.rule == "exposed before the first day":
        remedy = "measure a running campaign with kind: portfolio"
    return (
        f"The exposed group is empty: nobody counts as first exposed from {f.first_day} to "
        f"{f.last_day}{why}; {remedy}."
    )


_ONE_ROW = "give each user one row, or list a placeholder in adlift_ignore_ids."
_PROBLEMS: dict[str, Sentence] = {
    "unusable": lambda f: str(f.why),
    "no_rows": lambda f: (
        "The table has no rows, so both the exposed and the control group are "
        'empty; check the table and its "where".'
    ),
    "repeated_ids": lambda f: f"User ids are repeated ({count(f.ids)} of them); {_ONE_ROW}",
    "empty_group": _empty_group,
    "empty_holdout": lambda f: (
        f'The condition in "holdout" is true of {count(f.held_out)} users and false of '
        f"{count(f.others)}; a holdout needs both, so list everyone who was assigned."
    ),
    "bad_propensities": lambda f: (
        "The propensity is missing or outside 0 to 1 for "
        f'{count(f.users)} of the users; correct it, or remove the key "propensity" to have it '
        "fitted."
    ),
    "bad_clicks": lambda f: (
        "The click column is missing or other than 0 and 1 for "
        f'{count(f.users)} of the users; turn it into a flag in "columns".'
    ),
    "blank_outcome": lambda f: (
        f'The outcome "{f.outcome}" is missing or unreadable for '
        f'{count(f.users)} of the users; fill it in "columns" if a blank means zero, or leave them '
        'out with "eligible".'
    ),
    "no_ids": lambda f: (
        f"adlift_{f.log_name} has no rows with a user id; check it, its "
        '"where" and adlift_ignore_ids.'
    ),
    "no_matches": lambda f: (
        f"The user ids in adlift_{f.log_name} match no one in the other inputs; "
        'map user_id to the same id everywhere with "columns".'
    ),
    "repeated_users": lambda f: (
        f"User ids are repeated in adlift_users ({count(f.ids)} of them); {_ONE_ROW}"
    ),
    "unknown_name": _unknown_name,
    "no_controls": lambda f: (
        "The control group is empty: no user had a chance to be exposed and "
        "was not; check that adlift_activity covers everyone, or hold a group out."
    ),
    "unfinished": lambda f: (
        "There is nothing to count yet: no exposed user has a finished "
        f"{f.window_days}-day window{log_end(f)}"
    ),
    "nobody_exposed": _nobody_exposed,
}
