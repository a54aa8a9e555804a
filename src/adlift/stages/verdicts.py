"""Judge the measurements, then give each measure and each cell of one its verdict."""

from collections import defaultdict
from dataclasses import asdict

import pyarrow as pa

from adlift.checks import problems
from adlift.checks.judging import Verdict, judged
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
    "exposure was randomized."
)


def check(
    warehouse: Warehouse, measurements: Relation, thresholds: Relation, comparisons: Relation
) -> Relation:
    by_id = _by(warehouse.rows(comparisons), "comparison_id")
    return warehouse.write(_judged(warehouse, measurements, thresholds, by_id), CHECKS)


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

    rows = []
    for measure in warehouse.rows(measures):
        comparison_id = measure["comparison_id"]
        comparison = by_id[comparison_id]
        if problem := problems.said(comparison["problem"] or measure["problem"]):
            start = Verdict("not_estimable", problem)
        elif comparison_id in adjusted or comparison["has_propensity"]:
            start = Verdict("pass", ALL_PASS)
        else:
            start = Verdict("pass", NOTHING_ADJUSTED)
        own = troubles[comparison_id, None] + troubles[comparison_id, measure["measure"]]
        rows.append(measure | asdict(start.after(own, counts_others=True)))
    return warehouse.write(rows, VERDICTS)


def of_cells(
    warehouse: Warehouse, measurements: Relation, thresholds: Relation, verdicts: Relation
) -> Relation:
    of_studies = {
        (row.pop("comparison_id"), row.pop("measure")): Verdict(**row)
        for row in warehouse.rows(verdicts)
    }
    cells = defaultdict(list)
    for row in _judged(warehouse, measurements, thresholds, defaultdict(dict)):
        cells[row["comparison_id"], row["measure"], row["cell_id"]].append(row)
    rows = [own[0] | asdict(of_studies[key[:2]].after(own)) for key, own in cells.items()]
    return warehouse.write(rows, CELL_VERDICTS)


def _judged(
    warehouse: Warehouse,
    measurements: Relation,
    thresholds: Relation,
    comparisons: dict[object, Row],
) -> list[Row]:
    limits = _by(warehouse.rows(thresholds), "check_name")
    return [
        judged(row, limits[row["check_name"]], comparisons[row["comparison_id"]])
        for row in warehouse.rows(measurements)
    ]


def _by(rows: list[Row], key: str) -> dict[object, Row]:
    return {row[key]: row for row in rows}
