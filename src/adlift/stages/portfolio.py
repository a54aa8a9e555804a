"""Solve each portfolio's equations, for each of its measures."""

import math

from adlift.portfolio.rows import SCHEMA
from adlift.portfolio.study import PortfolioMeasure
from adlift.portfolio.sums import spooled
from adlift.stages.verdicts import checks_of
from adlift.warehouse import Relation, Row, Warehouse


def solve(
    warehouse: Warehouse,
    comparisons: Relation,
    measures: Relation,
    measurements: Relation,
    thresholds: Relation,
    experiments: Relation,
    sums: Relation,
) -> Relation:
    by_id = {row["comparison_id"]: row for row in warehouse.rows(comparisons)}
    totals = [row for row in by_id.values() if row["design"] == "total" and not row["problem"]]
    if not totals:
        return warehouse.write([], SCHEMA)

    checks = checks_of(warehouse, [measurements], thresholds, comparisons)
    failed = {(row["comparison_id"], row["measure"]) for row in checks if row["status"] == "fail"}
    (limit,) = (row for row in warehouse.rows(thresholds) if row["check_name"] == "stability")
    found = {(row["comparison_id"], row["measure"]): row for row in warehouse.rows(experiments)}

    def sound(study: str, design: str, measure: int) -> list[Row]:
        return [
            row
            for key, row in by_id.items()
            if (row["study"], row["design"], row["problem"]) == (study, design, None)
            and not {(key, None), (key, measure)} & failed
        ]

    rows = []
    for measure in warehouse.rows(measures):
        total, number = by_id.get(measure["comparison_id"]), measure["measure"]
        if total not in totals or measure["is_null_outcome"] or measure["problem"]:
            continue
        study, study_id = total["study"], total["comparison_id"]
        warehouse.report(f"{study}: solving for {measure['outcome']} ({measure['metric']})")
        anchors = {
            row["tested_id"]: found[row["comparison_id"], number]["difference"] * row["reach"]
            for row in sound(study, "experiment", number)
            if row["tested_id"] != study_id and (row["comparison_id"], number) in found
        }
        ordered = warehouse.in_order(sums, "cluster_id", study_id=study_id, measure=number)
        with spooled(ordered) as spool:
            portfolio = PortfolioMeasure(
                study_id,
                total["exposed_users"] + total["control_users"],
                spool,
                [row["comparison_id"] for row in sound(study, "impressions", number)],
                sorted(
                    k for k, row in by_id.items() if row["study"] == study and row["experiment_id"]
                ),
                anchors,
                math.inf if limit["fail"] is None else limit["fail"],
            )
            rows += [row | {"measure": number} for row in portfolio.rows()]
    return warehouse.write(rows, SCHEMA)
