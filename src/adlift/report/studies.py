"""Sorts the rows of the result tables by study, arm and outcome, and chooses which to show."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from adlift.arms import ALL, OTHER
from adlift.mistakes import suggestion
from adlift.report.results import Results, Row
from adlift.terminal import CommandError

TABLES = (
    "lift",
    "lift_history",
    "attrition",
    "checks",
    "models",
    "overlap",
    "balance",
    "distributions",
    "chunks",
    "selection",
    "segments",
    "click_strata",
    "uplift_curve",
    "estimates",
    "response",
    "before_after",
    "contrasts",
    "test_plan",
)
METRICS = ("converters", "conversions", "value")
BY_SEVERITY = ("fail", "not_estimable", "warn", "not_evaluated", "pass")
SMALLEST_NAMED_SEGMENT = 50
_NOT_IN_FIRST_RELEASE = dict.fromkeys(
    [
        "window_days",
        "impressions",
        "last_touch",
        "evidence",
        "currency",
        "margin",
        "incremental_roas_low",
        "incremental_roas_high",
        "profit",
        "profit_low",
        "profit_high",
        "breakeven_share",
        "decision",
    ]
)


def is_believed(row: Row) -> bool:
    return row["verdict"] in ("pass", "warn")


def natural(name: object) -> list[str | int]:
    """A key that puts c2 before c10."""
    pieces = re.split("([0-9]{1,18})", str(name).casefold())
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)]


def grouped(rows: Iterable[Row], column: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return dict(sorted(groups.items(), key=lambda group: natural(group[0])))


def ordered(rows: Iterable[Row], column: str) -> list[Row]:
    return sorted(rows, key=lambda row: (row[column] is None, row[column]))


@dataclass(frozen=True)
class _Part:
    """The rows of every table that speak of one study, arm or outcome."""

    name: str
    tables: Results

    def split(self, column: str) -> list[tuple[str, Results]]:
        names = grouped(self.tables["lift"], column)
        parts: dict[str, Results] = {name: {table: [] for table in TABLES} for name in names}
        for table, rows in self.tables.items():
            for row in rows:
                if row.get(column) in parts:
                    parts[row[column]][table].append(row)
        return list(parts.items())


class Outcome(_Part):
    @cached_property
    def metrics(self) -> list[Row]:
        return sorted(self.tables["lift"], key=lambda row: METRICS.index(row["metric"]))

    @cached_property
    def lead(self) -> Row:
        """The row that the headline and the charts are about."""

        def order(row: Row) -> tuple[bool, ...]:
            # Where nearly everyone converts, converters say little.
            return not is_believed(row), not row["decision"], row["metric"] != "conversions"

        return min(self.metrics, key=order)

    @cached_property
    def troubles(self) -> list[Row]:
        """One row for each verdict but a pass, since metrics mostly share their reasons."""
        by_verdict = {row["verdict"]: row for row in [*reversed(self.metrics), self.lead]}
        return [row for verdict, row in by_verdict.items() if verdict != "pass"]

    @cached_property
    def experiment_and_estimate(self) -> list[Row]:
        """Both, or nothing."""
        rows = {row["estimator"]: row for row in self.of_lead("estimates")}
        pair = [rows.get(name, {}) for name in ("holdout", "doubly_robust")]
        return pair if all(row.get("incremental") is not None for row in pair) else []

    def response(self, axis: str) -> list[Row]:
        return ordered((row for row in self.of_lead("response") if row["axis"] == axis), "bin_from")

    def of_lead(self, table: str) -> list[Row]:
        return [row for row in self.tables[table] if row["metric"] == self.lead["metric"]]

    @cached_property
    def segments(self) -> dict[str, list[Row]]:
        """A value that a handful of users share may identify them, so it goes unnamed. One with a
        figure has enough, even where sampling leaves their number unknown."""
        named = [
            row
            for row in self.of_lead("segments")
            if is_believed(row)
            or (row["exposed_users"] or 0) + (row["control_users"] or 0) >= SMALLEST_NAMED_SEGMENT
        ]
        return grouped(sorted(named, key=lambda row: -(row["exposed_users"] or 0)), "segment")

    @cached_property
    def unnamed_segments(self) -> int:
        return len(self.of_lead("segments")) - sum(map(len, self.segments.values()))


class Arm(_Part):
    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [Outcome(*part) for part in self.split("outcome")]

    @cached_property
    def has_holdout(self) -> bool:
        return any(map(_is_of_holdout, self.tables["checks"]))

    def comparison(self, of_holdout: bool) -> Arm:
        """The evidence for its holdout alone, or for its observational estimate alone."""
        tables = {
            name: [row for row in self.tables[name] if _is_of_holdout(row) == of_holdout]
            for name in ("checks", "balance", "overlap", "distributions")
        }
        return Arm(self.name, tables)

    def checks(self, status: str) -> dict[str, list[Row]]:
        """The checks that ended so, by name."""
        rows = (row for row in self.tables["checks"] if row["status"] == status)
        return grouped(sorted(rows, key=lambda row: row["message"] or ""), "check_name")

    @cached_property
    def features(self) -> list[Row]:
        """Each feature's least balanced level: flagged ones first, then by the gap before."""
        worst = [
            min(levels, key=_balance_order)
            for levels in grouped(self.tables["balance"], "feature").values()
        ]
        varying = [row for row in worst if row["rank_imbalance_before"] is not None]
        return sorted((row for row in varying if not row["is_constant"]), key=_balance_order)

    def distribution(self, feature: str) -> list[Row]:
        return ordered(
            (row for row in self.tables["distributions"] if row["feature"] == feature), "bin"
        )


class Study(_Part):
    @cached_property
    def arms(self) -> list[Arm]:
        arms = [Arm(*part) for part in self.split("arm")]
        return sorted(arms, key=lambda arm: {ALL: -1, OTHER: 1}.get(arm.name, 0))

    @cached_property
    def lifts(self) -> list[Row]:
        return [row for arm in self.arms for outcome in arm.outcomes for row in outcome.metrics]

    @cached_property
    def is_portfolio(self) -> bool:
        return bool(self.tables["lift"][0]["kind"] == "portfolio")

    def position(self, arm: str) -> int:
        return [each.name for each in self.arms].index(arm) + 1

    def largest(self, most: int) -> list[str]:
        """The names of the placements with a figure that cost most, or else served most."""
        rows = sorted(
            (row for row in self.lifts if is_believed(row) and row["arm"] != ALL),
            key=lambda row: (-(row["spend"] or 0), -(row["impressions"] or 0)),
        )
        return list(dict.fromkeys(row["arm"] for row in rows))[:most]

    def beside(self, lift: Row, table: str) -> list[Row]:
        """The rows of a table that speak of the same arm, outcome and metric."""
        key = ("arm", "outcome", "metric")
        return [row for row in self.tables[table] if all(row[each] == lift[each] for each in key)]

    @cached_property
    def verdicts(self) -> list[str]:
        return sorted({row["verdict"] for row in self.tables["lift"]}, key=BY_SEVERITY.index)

    @cached_property
    def run_at(self) -> Any:
        """When the shown results were computed, if the history says."""
        run_id = self.tables["lift"][0]["run_id"]
        history = self.tables["lift_history"]
        return next((row["run_at"] for row in history if row["run_id"] == run_id), None)


def studies_in(results: Results, wanted: Sequence[str] = ()) -> list[Study]:
    """Those named in `wanted`, in that order, or else all: portfolios first."""
    tables = {name: results.get(name, []) for name in TABLES}
    tables["lift"] = [_NOT_IN_FIRST_RELEASE | row for row in tables["lift"]]
    found = {name: Study(name, rows) for name, rows in _Part("", tables).split("study")}
    for name in wanted:
        if name not in found:
            raise CommandError(f'no study is named "{name}"{suggestion(name, found)}')
    chosen = [found[name] for name in dict.fromkeys(wanted)]
    return chosen or sorted(found.values(), key=lambda study: not study.is_portfolio)


def _is_of_holdout(row: Row) -> bool:
    name = row.get("subject") or row.get("feature") or ""
    return row.get("subject") == "holdout" or name.startswith("holdout: ")


def _balance_order(row: Row) -> tuple[Any, ...]:
    gap = row["rank_imbalance_before" if row["status"] == "pass" else "rank_imbalance_after"]
    return gap is None, BY_SEVERITY.index(row["status"]), -abs(gap or 0), row["level"] or ""
