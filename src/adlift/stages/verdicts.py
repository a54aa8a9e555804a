"""Judge the measurements, then give each measure and each cell of one its verdict."""

from collections import defaultdict
from dataclasses import asdict

import pyarrow as pa

from adlift.checks import problems
from adlift.checks.judging import Verdict, applies, disagreements, judged, of_a_part
from adlift.warehouse import Relation, Row, Warehouse

_KEY = dict.fromkeys(["comparison_id", "measure"], pa.int32())
_VERDICT = dict.fromkeys(["verdict", "reason"], pa.string()) | dict.fromkeys(
    ["withholds_totals", "withholds_money"], pa.bool_()
)
CHECKS = pa.schema(
    _KEY
    | dict.fromkeys(["check_name", "subject", "status", "message"], pa.string())
    | dict.fromkeys(["value", "threshold"], pa.float64())
)
VERDICTS = pa.schema(_KEY | _VERDICT)
CELL_VERDICTS = pa.schema(_KEY | {"cell_id": pa.int64()} | _VERDICT)
ALL_PASS = "Every check that could be evaluated passes."
NOTHING_ADJUSTED = (
    "No check objects, but there is no feature to adjust for, so the figures hold only if "
    "exposure was randomized; if it was, say randomized: true."
)
RANDOMIZED = "Exposure was randomized, and no check that could be evaluated objects."


def check(
    warehouse: Warehouse, measurements: list[Relation], thresholds: Relation, comparisons: Relation
) -> Relation:
    return warehouse.write(checks_of(warehouse, measurements, thresholds, comparisons), CHECKS)


def checks_of(
    warehouse: Warehouse, measurements: list[Relation], thresholds: Relation, comparisons: Relation
) -> list[Row]:
    limits = _by(warehouse.rows(thresholds), "check_name")
    by_id = _by(warehouse.rows(comparisons), "comparison_id")
    return [
        judged(row, limits[row["check_name"]], comparison)
        for part in measurements
        for row in warehouse.rows(part)
        if (comparison := by_id.get(row["comparison_id"]))
        and applies(row["check_name"], comparison["design"])
    ]


def of_measures(
    warehouse: Warehouse, checks: Relation, measures: Relation, comparisons: Relation
) -> Relation:
    by_id = _by(warehouse.rows(comparisons), "comparison_id")
    troubles, adjusted = defaultdict(list), set()
    for row in warehouse.rows(checks):
        if row["status"] in ("warn", "fail"):
            troubles[row["comparison_id"], row["measure"]].append(row)
        if row["check_name"] == "balance" and row["value"] is not None:
            adjusted.add(row["comparison_id"])

    def own(comparison_id: int, measure: int) -> list[Row]:
        return troubles[comparison_id, None] + troubles[comparison_id, measure]

    def found(comparison: Row, measure: int) -> list[Row]:
        rows = own(comparison["comparison_id"], measure)
        if comparison["design"] == "experiment":
            return rows + disagreements(own(comparison["tested_id"], measure))
        return rows + [
            trouble
            for part in (by_id.values() if comparison["design"] == "total" else [])
            if part["study"] == comparison["study"] and part["design"] == "impressions"
            for trouble in of_a_part(
                part["arm"], found(by_id[part["experiment_id"] or part["comparison_id"]], measure)
            )
        ]

    rows = []
    for measure in warehouse.rows(measures):
        comparison_id, number = measure["comparison_id"], measure["measure"]
        if comparison := by_id.get(comparison_id):
            start = _start(comparison, measure, comparison_id in adjusted)
            rows.append(
                measure | asdict(start.after(found(comparison, number), counts_others=True))
            )
    return warehouse.write(rows, VERDICTS)


def _start(comparison: Row, measure: Row, is_adjusted: bool) -> Verdict:
    if problem := problems.said(comparison["problem"] or measure["problem"]):
        return Verdict("not_estimable", problem)
    if comparison["is_randomized"]:
        return Verdict("pass", RANDOMIZED)
    is_adjusted = is_adjusted or comparison["has_propensity"] or comparison["design"] == "total"
    return Verdict("pass", ALL_PASS if is_adjusted else NOTHING_ADJUSTED)


def of_cells(
    warehouse: Warehouse, measurements: Relation, thresholds: Relation, verdicts: Relation
) -> Relation:
    of_studies = {
        (row.pop("comparison_id"), row.pop("measure")): Verdict(**row)
        for row in warehouse.rows(verdicts)
    }
    cells = defaultdict(list)
    limits = _by(warehouse.rows(thresholds), "check_name")
    for row in warehouse.rows(measurements):
        key = row["comparison_id"], row["measure"], row["cell_id"]
        cells[key].append(judged(row, limits[row["check_name"]], {}))
    rows = [own[0] | asdict(of_studies[key[:2]].after(own)) for key, own in cells.items()]
    return warehouse.write(rows, CELL_VERDICTS)


def _by(rows: list[Row], key: str) -> dict[object, Row]:
    return {row[key]: row for row in rows}
