"""Result tables written down without a dbt run, at any size, to test and time the report."""

from collections import defaultdict
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from adlift.report.results import Results, Row

EFFECT: Row = {
    "exposed_users": 2000,
    "control_users": 5000,
    "exposed_rate": 0.06,
    "control_rate": 0.04,
    "naive_amplifier": 3.33,
    "amplifier": 1.5,
    "amplifier_low": 1.21,
    "amplifier_high": 1.86,
    "difference": 0.02,
    "difference_low": 0.009,
    "difference_high": 0.031,
    "incremental": 40.0,
    "incremental_low": 18.0,
    "incremental_high": 62.0,
    "verdict": "pass",
    "reason": "Every check passed.",
}
LIFT = EFFECT | {
    "study": "spring",
    "arm": "exposed",
    "outcome": "purchase",
    "metric": "converters",
    "kind": "table",
    "estimand": "treated",
    "first_day": None,
    "last_day": None,
    "spend": 1500.0,
    "cost_per_incremental": 37.5,
    "incremental_roas": None,
    "selection": "smart_cheating",
    "e_value": 2.37,
    "e_value_bound": 1.71,
    "run_id": "run 0",
}
"""With only the columns of the first release."""
PLACEMENT: Row = {
    "kind": "portfolio",
    "metric": "value",
    "first_day": date(2026, 3, 1),
    "last_day": date(2026, 3, 28),
    "window_days": 7,
    "impressions": 9000,
    "spend": 1000.0,
    "last_touch": 30000.0,
    "margin": 0.5,
    "currency": "USD",
    "evidence": "untested",
    **dict.fromkeys(["naive_amplifier", "selection", "cost_per_incremental"]),
}
ADJUSTED = ("amplifier", "difference", "incremental", "cost", "e_value", "exposed_r", "control_r")
WITHHELD = {column: None for column in LIFT if column.startswith(ADJUSTED)}


def study_rows(name: str, features: int = 3, label: str = "north", **changes: Any) -> Results:
    """The rows of one study in every table. `label` names a feature, level, segment and item."""
    lift = LIFT | {"study": name} | changes
    tables: Results = defaultdict(list)

    def add(table: str, **columns: Any) -> None:
        tables[table].append(
            {key: lift[key] for key in ("study", "arm", "outcome", "metric")} | columns
        )

    tables["lift"].append(lift)
    for age in range(5):
        run = {"run_id": f"run {age}", "run_at": datetime(2026, 3, 30) - timedelta(days=age)}
        add("lift_history", **LIFT | {"study": name} | run, settings_hash=str(age < 2))
    for step, rule in enumerate(["rows of the table", "not eligible"]):
        left = {"users_left": 7500 - 500 * step, "exposed_left": 2000}
        add("attrition", step=step, rule=rule, users_dropped=500 * step, exposed_dropped=0, **left)
    add(
        "checks", check_name="overlap", subject=None, status=lift["verdict"], message=lift["reason"]
    )
    add("models", model="propensity", learner="lightgbm", training_rows=7000, held_out_auc=0.71)

    for bin in range(1, 11):
        shares = {
            "exposed_share_before": bin / 55,
            "control_share_before": (11 - bin) / 55,
            "exposed_share_after": bin / 55,
            "control_share_after": bin / 55,
        }
        add("overlap", bin=bin, propensity_low=bin / 20, propensity_high=(bin + 1) / 20, **shares)
        add(
            "distributions",
            feature=label,
            bin=bin,
            level=f"{label} {bin}",
            bin_low=None,
            bin_high=None,
            **shares,
        )
        for number in range(1, features):
            add(
                "distributions",
                feature=f"f{number}",
                bin=bin,
                level=None,
                bin_low=bin,
                bin_high=bin,
                **shares,
            )
        add("chunks", chunk=bin, amplifier=1 + bin / 11)
        for group in ("exposed", "control"):
            add(
                "selection", group_name=group, bin=bin, group_probability=bin / 11, success_odds=0.1
            )
        for ranking, power in {"tcvr": 0.3, "cvr": 0.6}.items():
            gained = 40 * (bin / 10) ** power
            add("uplift_curve", ranking=ranking, share_reached=bin / 10, incremental=gained)

    for number in range(features):
        feature = (
            {"feature": f"f{number}", "level": None}
            if number
            else {"feature": label, "level": label}
        )
        gaps = {"rank_imbalance_before": 0.8 / (1 + number), "rank_imbalance_after": -0.01}
        add("balance", is_constant=False, status="pass", **feature, **gaps)
    for value in (label, "south"):
        add("segments", segment=label, segment_value=value, **EFFECT)
    groups = dict(zip([f"share_{g}" for g in "abcde"], [0.85, 0.03, 0.09, 0.02, 0.01], strict=True))
    rates = {"ctr": 0.12, "cvr": 0.03, "tcvr": 0.02, "tcvr_low": 0.009, "tcvr_high": 0.031}
    riders = {"free_rider_share": 0.33, "free_rider_share_low": 0.1, "free_rider_share_high": 0.6}
    add("click_strata", item=label, verdict="pass", **groups, **rates, **riders)
    return tables


def placement_rows(arm: str, revenue: float | None, error: float = 500, **changes: Any) -> Results:
    """One placement of the portfolio "march", which cost 1,000. `revenue` is None if withheld."""
    lift: dict[str, Any] = LIFT | PLACEMENT | {"study": "march", "arm": arm}
    if revenue is None:
        lift |= WITHHELD | {"verdict": "fail", "reason": "Lengthen window_days."}
    else:
        for end, added in {"_low": revenue - error, "": revenue, "_high": revenue + error}.items():
            lift[f"incremental{end}"], lift[f"profit{end}"] = added, added / 2 - 1000
            lift[f"incremental_roas{end}"] = added / 1000
        lift["breakeven_share"] = 2000 / revenue if revenue > 0 else None
    tables = study_rows("march", **lift | changes)
    for table in ("lift_history", "attrition", "chunks", "selection", "segments"):
        del tables[table]
    del tables["click_strata"], tables["uplift_curve"]

    key = {column: tables["lift"][0][column] for column in ("study", "arm", "outcome", "metric")}
    amplifiers = {column: EFFECT[column] for column in EFFECT if column.startswith("amplifier")}
    tables["response"] = [
        key | amplifiers | {"axis": axis, "bin_from": start, "bin_to": end}
        for axis, last in {"days_since": 7, "frequency": None}.items()
        for start, end in [(0, 1), (2, last)]
    ]
    tables["before_after"] = [
        key | {"period": period, "exposed_rate": rate, "control_rate": 4.0}
        for period, rate in {"after": 6.0, "before": 4.0}.items()
    ]
    tables["test_plan"] = [
        key
        | {"holdout_share": share, "test_days": days, "detectable_lift": 1 / (share * days)}
        | {"forgone": revenue and 10 * share * days, "would_settle": revenue and share * days > 5}
        for share in (0.5, 0.1)
        for days in (28, 56)
    ]
    return tables


def write_export(folder: Path, *studies: Results, run: str = "first") -> Path:
    target = folder / "runs" / run
    target.mkdir(parents=True)
    for name in {name for study in studies for name in study}:
        rows = [row for study in studies for row in study.get(name, [])]
        blank = dict.fromkeys(column for row in rows for column in row)
        table = pa.Table.from_pylist([blank | row for row in rows])
        pq.write_table(table, target / f"adlift_{name}.parquet")
    (folder / "latest").unlink(missing_ok=True)
    (folder / "latest").symlink_to(target)
    return folder
