"""Move a run's drafts into the results, all at once. It decides only from what that run stored."""

import json

import pyarrow as pa

from adlift.warehouse import Relation, Replacement, Row, Warehouse

SCHEMA = pa.schema(dict.fromkeys(["result", "relation", "export_folder", "run_id"], pa.string()))
HISTORY, LIFT = "adlift_lift_history", "adlift_lift"


def publish(warehouse: Warehouse, drafts: Relation, results: dict[str, str]) -> Relation:
    rows = warehouse.rows(drafts)
    run = rows[0]
    is_added, is_kept = _conditions(warehouse, run, results)
    of_history = ("false", "true")
    if run["mode"] == "real":
        of_history = ("true", f"run_id <> {warehouse.dialect.text(run['run_id'])}")
    warehouse.replace_results(
        [
            Replacement(
                results[row["result"]],
                row["draft"],
                *(of_history if row["result"] == HISTORY else (is_added, is_kept)),
            )
            for row in rows
        ]
    )
    # A run that another target took over with --defer must not replace its own target's export.
    folder = run["export_folder"] if run["home"] == results[LIFT] else None
    published = [
        {"result": name, "relation": result, "run_id": run["run_id"]}
        | {"export_folder": folder if _is_exported(name, run) else None}
        for name, result in results.items()
    ]
    return warehouse.write(published, SCHEMA)


def _is_exported(name: str, run: Row) -> bool:
    return name not in json.loads(run["unexported"] or "[]")


def _conditions(warehouse: Warehouse, run: Row, results: dict[str, str]) -> tuple[str, str]:
    """Which rows of a draft are added, and which of its result stay."""
    if run["mode"] not in ("real", "demo"):
        return "false", "true"
    texts, theirs = warehouse.dialect.texts, _users_studies(warehouse, results)
    if run["mode"] == "real":
        return "true", f"study in ({texts(sorted(theirs & set(json.loads(run['kept']))))})"
    # A forgotten --vars builds the demo.
    free = sorted(set(json.loads(run["refreshed"])) - theirs)
    is_free = f"coalesce(study in ({texts(free)}), false)"
    return is_free, f"not {is_free}"


def _users_studies(warehouse: Warehouse, results: dict[str, str]) -> set[str]:
    """The published studies that are not the demo's, whose runs stay out of the history."""
    lift, history = results[LIFT], results[HISTORY]
    if not warehouse.exists(lift):
        return set()
    demo = f"run_id not in (select run_id from {history})" if warehouse.exists(history) else "false"
    return {row["study"] for row in warehouse.query(f"select study from {lift} where not ({demo})")}
