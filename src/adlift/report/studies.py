"""Sorts the rows of the result tables by study, arm and outcome, and chooses which to show."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from adlift.report.results import Results, ResultsError, Row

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
)
METRICS = ("converters", "conversions", "value")
BY_SEVERITY = ("fail", "not_estimable", "warn", "not_evaluated", "pass")
SMALLEST_NAMED_SEGMENT = 50


def is_believed(row: Row) -> bool:
    return row["verdict"] in ("pass", "warn")


def grouped(rows: Iterable[Row], column: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return dict(sorted(groups.items(), key=lambda group: str(group[0]).casefold()))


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
        return next(filter(is_believed, self.metrics), self.metrics[0])

    def of_lead(self, table: str) -> list[Row]:
        return [row for row in self.tables[table] if row["metric"] == self.lead["metric"]]

    @cached_property
    def segments(self) -> dict[str, list[Row]]:
        """A value that a handful of users share may identify them, so it goes unnamed."""
        named = [
            row
            for row in self.of_lead("segments")
            if (row["exposed_users"] or 0) + (row["control_users"] or 0) >= SMALLEST_NAMED_SEGMENT
        ]
        return grouped(sorted(named, key=lambda row: -(row["exposed_users"] or 0)), "segment")

    @cached_property
    def unnamed_segments(self) -> int:
        return len(self.of_lead("segments")) - sum(map(len, self.segments.values()))


class Arm(_Part):
    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [Outcome(*part) for part in self.split("outcome")]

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
        return [Arm(*part) for part in self.split("arm")]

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
    """Those named in `wanted`, in that order, or else all."""
    found = dict(_Part("", results).split("study"))
    for name in wanted:
        if name not in found:
            nearest = get_close_matches(name, found, n=1, cutoff=0)[0]
            raise ResultsError(f'no study is named "{name}"; the nearest is "{nearest}"')
    return [Study(name, found[name]) for name in dict.fromkeys(wanted or found)]


def _balance_order(row: Row) -> tuple[Any, ...]:
    gap = row["rank_imbalance_before" if row["status"] == "pass" else "rank_imbalance_after"]
    return gap is None, BY_SEVERITY.index(row["status"]), -abs(gap or 0), row["level"] or ""
