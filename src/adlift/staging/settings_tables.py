"""The settings, as tables that SQL joins."""

import json

from adlift import __version__
from adlift.checks.catalogue import CHECKS
from adlift.inputs.logs import LOGS
from adlift.settings import LogStudy, Study, TableStudy
from adlift.settings.fingerprint import settings_hash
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


def settings_tables(sql: Dialect, run: Invocation, problems: dict[str, str]) -> dict[str, str]:
    """`problems` says why a study's inputs cannot be used."""
    comparisons = types(
        integer="comparison_id study_id arm_number seed chunks window_days last_days",
        string="study arm kind estimand learner placements settings_hash package_version run_id "
        "problem",
        boolean="has_propensity has_clicks has_eligibility user_scores",
        double="study_spend arm_spend",
        date="start_day end_day",
        bigint="complete_through",
        timestamp="run_at",
    )
    names = types(integer="comparison_id name_order", string="purpose log_name event_name")
    inputs = types(
        integer="comparison_id",
        string="log_name zone",
        boolean="is_required has_zone is_complete has_other_activity",
    )
    return {
        "adlift_stg_comparisons": sql.rows(comparisons, _comparisons(run, problems)),
        "adlift_stg_log_names": sql.rows(names, _log_names(run)),
        "adlift_stg_log_inputs": sql.rows(inputs, _log_inputs(run)),
        "adlift_stg_thresholds": sql.rows(
            types(string="check_name", double="warn fail"), _thresholds(run)
        ),
        "adlift_stg_run": sql.rows(
            types(string="run_id home mode refreshed kept export_folder", boolean="exports_scores"),
            [_run(run)],
        ),
    }


def _comparisons(run: Invocation, problems: dict[str, str]) -> list[Row]:
    rows = []
    for study in run.settings.refreshed:
        study_id, why = run.study_ids[study.name], problems.get(study.name)
        shared = study.model_dump(include={"kind", "estimand", "learner", "seed", "chunks"}) | {
            "study_id": study_id,
            "study": study.name,
            "has_propensity": isinstance(study, TableStudy) and study.propensity is not None,
            "has_clicks": study.click is not None,
            "has_eligibility": study.eligible is not None,
            "user_scores": study.is_scored,
            "study_spend": None if isinstance(study.spend, dict) else study.spend,
            "settings_hash": settings_hash(study, run.given_studies[study.name]),
            "package_version": __version__,
            "run_id": run.run_id,
            "run_at": run.run_at,
            "complete_through": run.settings.complete_through(),
            "problem": why and json.dumps({"problem": "unusable", "why": why}),
        }
        for number, arm in enumerate(study.arms):
            own = {"comparison_id": study_id + number, "arm": arm.name, "arm_number": number + 1}
            rows.append(shared | _period(study) | own | {"arm_spend": study.spend_on(arm)})
    return rows


def _period(study: Study) -> Row:
    if not isinstance(study, LogStudy):
        return {}
    return study.model_dump(include={"window_days", "last_days"}) | {
        "start_day": study.start,
        "end_day": study.end,
        "placements": ", ".join(sorted(study.placement, key=str.lower)),
    }


def _log_names(run: Invocation) -> list[Row]:
    rows = [
        {"comparison_id": run.study_ids[study.name], "purpose": purpose}
        | {"log_name": log_name, "event_name": name}
        for study in run.settings.log_studies
        for purpose, log_name in _NAMED_LOGS.items()
        for name in getattr(study, purpose)
    ]
    return [row | {"name_order": order} for order, row in enumerate(rows)]


def _log_inputs(run: Invocation) -> list[Row]:
    settings, rows = run.settings, []
    for study in settings.log_studies:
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
                        "comparison_id": run.study_ids[study.name],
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
        "kept": json.dumps([name for name in run.study_ids if name not in refreshed]),
        "export_folder": export.path if export and run.mode != "trial" else None,
        "exports_scores": bool(export and export.user_scores),
    }
