"""The settings, as tables that SQL joins."""

import json

from adlift import __version__
from adlift.arms import ALL, OTHER
from adlift.checks.catalogue import CHECKS
from adlift.inputs.logs import LOGS
from adlift.inputs.portfolios import Portfolio
from adlift.settings import LogStudy
from adlift.settings.fingerprint import settings_hash
from adlift.settings.whole import USER_LEVEL
from adlift.staging.comparisons import Comparison, comparisons_of
from adlift.staging.invocation import Invocation
from adlift.warehouse import Dialect, Row

_NAMED_LOGS = {
    "placement": "impressions",
    "on_top_of": "impressions",
    "audience": "audiences",
    "outcomes": "outcomes",
    "null_outcomes": "outcomes",
}


def types(**names: str) -> dict[str, str]:
    """From each SQL type and its columns, with spaces between them."""
    return {name: kind for kind, columns in names.items() for name in columns.split()}


def settings_tables(
    sql: Dialect, run: Invocation, problems: dict[str, str], portfolios: dict[str, Portfolio]
) -> dict[str, str]:
    """`problems` says why a study's inputs cannot be used."""
    planned = [
        comparison
        for study in run.settings.refreshed
        for comparison in comparisons_of(
            study, run.study_ids[study.name], portfolios.get(study.name, {}), study.name in problems
        )
    ]
    comparisons = types(
        integer="comparison_id study_id tested_id arm_number holdout_slot seed chunks window_days "
        "last_days",
        string="study arm design kind estimand learner placements currency settings_hash "
        "package_version run_id problem",
        boolean="has_propensity has_clicks has_eligibility has_revenue user_scores is_scored "
        "is_randomized is_optional",
        double="study_spend arm_spend margin holdout_share",
        date="start_day end_day",
        bigint="complete_through",
        timestamp="run_at",
    )
    names = types(
        integer="comparison_id name_order",
        string="purpose log_name event_name",
        boolean="is_pooled",
    )
    inputs = types(
        integer="comparison_id",
        string="log_name zone",
        boolean="is_required has_zone is_complete has_other_activity",
    )
    of_logs = [each for each in planned if isinstance(each.study, LogStudy)]
    return {
        "adlift_stg_comparisons": sql.rows(
            comparisons, [_comparison(run, each, problems.get(each.study.name)) for each in planned]
        ),
        "adlift_stg_log_names": sql.rows(names, _log_names(of_logs)),
        "adlift_stg_log_inputs": sql.rows(inputs, _log_inputs(run, of_logs)),
        "adlift_stg_thresholds": sql.rows(
            types(string="check_name", double="warn fail"), _thresholds(run)
        ),
        "adlift_stg_run": sql.rows(
            types(string="run_id home mode refreshed kept export_folder unexported"), [_run(run)]
        ),
    }


def _comparison(run: Invocation, comparison: Comparison, why: str | None) -> Row:
    study, arm = comparison.study, comparison.arm
    keys, is_experiment = vars(study), comparison.design == "experiment"
    is_randomized = is_experiment or keys.get("randomized", False)
    shared = ["kind", "learner", "seed", "chunks", "margin", "currency", "window_days", "last_days"]
    row = vars(comparison) | {key: keys.get(key) for key in shared}
    return row | {
        "study": study.name,
        "arm": arm.name,
        "estimand": "population" if is_experiment else keys["estimand"],
        "has_propensity": not is_experiment and keys.get("propensity") is not None,
        "has_clicks": not is_experiment and study.click is not None,
        # Only of a listed user is it known whether they were held out.
        "has_eligibility": is_experiment or study.eligible is not None,
        "has_revenue": keys.get("revenue") is not None,
        "user_scores": not is_experiment and study.is_scored,
        "is_scored": not is_experiment and (study.is_scored or bool(keys.get("score"))),
        "is_randomized": is_randomized,
        "holdout_share": study.share_held_out(arm.name)
        if is_experiment or not study.holdout
        else None,
        "study_spend": None if isinstance(study.spend, dict) else study.spend,
        "arm_spend": study.spend_on(arm),
        "start_day": keys.get("start"),
        "end_day": keys.get("end"),
        "placements": ", ".join(sorted(keys.get("placement", []), key=str.lower)) or None,
        "settings_hash": settings_hash(study, run.given_studies[study.name]),
        "package_version": __version__,
        "run_id": run.run_id,
        "run_at": run.run_at,
        "complete_through": run.settings.complete_through(),
        "problem": why and json.dumps({"problem": "unusable", "why": why}),
    }


def _log_names(comparisons: list[Comparison]) -> list[Row]:
    rows = [
        {"comparison_id": each.comparison_id, "purpose": purpose}
        | {"log_name": log_name, "event_name": name}
        | {"is_pooled": purpose == "placement" and each.arm.name in (ALL, OTHER)}
        for each in comparisons
        for purpose, log_name in _NAMED_LOGS.items()
        for name in (each.placements if purpose == "placement" else getattr(each.study, purpose))
    ]
    return [row | {"name_order": order} for order, row in enumerate(rows)]


def _log_inputs(run: Invocation, comparisons: list[Comparison]) -> list[Row]:
    settings, rows = run.settings, []
    for comparison in comparisons:
        study = comparison.study
        assert isinstance(study, LogStudy)
        is_required = {
            "outcomes": bool(study.outcomes),
            "audiences": bool(study.audience),
            "users": study.reads_user_list or not settings.adlift_activity,
        }
        for name in [*LOGS, "users"]:
            if relation := settings.relation(name):
                activity = settings.adlift_activity
                rows.append(
                    {
                        "comparison_id": comparison.comparison_id,
                        "log_name": name,
                        "is_required": is_required.get(name, True),
                        "zone": relation.timezone or settings.adlift_timezone,
                        "has_zone": relation.timezone is not None,
                        "is_complete": getattr(relation, "complete", None),
                        "has_other_activity": bool(activity and activity.rows != relation.rows),
                    }
                )
    return rows


def _thresholds(run: Invocation) -> list[Row]:
    given = run.settings.thresholds()
    return [
        {"check_name": name, "warn": check.warn, "fail": check.fail} | given.get(name, {})
        for name, check in CHECKS.items()
    ]


def _run(run: Invocation) -> Row:
    refreshed = [study.name for study in run.settings.refreshed]
    export = run.settings.adlift_export
    return {
        "run_id": run.run_id,
        "home": run.home,
        "mode": run.mode,
        "refreshed": json.dumps(refreshed),
        "kept": json.dumps(run.kept),
        "export_folder": export.path if export and run.mode != "trial" else None,
        "unexported": json.dumps(
            [f"adlift_{name}" for name in USER_LEVEL if not getattr(export, name, False)]
        ),
    }
