"""Chooses and ranks the rows that a budget is decided on, for the page and the summary alike."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from adlift.arms import ALL
from adlift.report.results import Row
from adlift.report.studies import Outcome, Study, grouped, is_believed


@dataclass(frozen=True)
class Ranking:
    """The arms of one study, by one metric of one outcome. Studies may overlap, so never two."""

    study: Study
    lifts: list[Row]

    @property
    def first(self) -> Row:
        """Any row, for what they all share."""
        return self.lifts[0]

    @cached_property
    def figure(self) -> str:
        """The column that ranks them."""
        return "profit" if any(row["decision"] for row in self.lifts) else "incremental"

    @cached_property
    def total(self) -> Row | None:
        totals = (row for row in self.lifts if row["kind"] == "portfolio" and row["arm"] == ALL)
        return next(totals, None)

    @cached_property
    def is_total_tested(self) -> bool:
        """One holdout gives the total, which then stands whatever becomes of the placements."""
        return bool(self.total and is_believed(self.total) and self.study.arms[0].has_holdout)

    @cached_property
    def rows(self) -> list[Row]:
        """Best first. Those without the figure follow, dearest first."""

        def order(row: Row) -> tuple[bool, float]:
            figure = row[self.figure]
            return figure is None, -((row["spend"] or 0) if figure is None else figure)

        return sorted((row for row in self.lifts if row is not self.total), key=order)

    def decided(self, decision: str) -> list[Row]:
        return [row for row in self.rows if row["decision"] == decision]

    @cached_property
    def beyond_testing(self) -> list[Row]:
        """Undecided, and no holdout on offer would change that."""
        plans = ((row, self.plan(row)) for row in self.decided("test"))
        return [row for row, plan in plans if plan and plan["would_settle"] is False]

    def plan(self, row: Row) -> Row | None:
        """The holdout to offer: the cheapest that would settle it, or else the keenest."""
        if row["decision"] != "test" and is_believed(row):
            return None
        plans = self.study.beside(row, "test_plan")
        if settling := [plan for plan in plans if plan["would_settle"]]:
            return min(settling, key=lambda plan: (max(plan["forgone"] or 0, 0), *_size(plan)))
        return max(plans, key=_keenness, default=None)

    @cached_property
    def lead_over_next(self) -> Row | None:
        """The best arm against the second. Placements are not alternatives, so have none."""
        if self.first["kind"] == "portfolio" or len(self.rows) < 2:
            return None
        contrasts = self.study.beside(self.rows[0], "contrasts")
        return next((row for row in contrasts if row["other_arm"] == self.rows[1]["arm"]), None)

    def place(self, value: float) -> float:
        """Where a figure lies, from 0 to 100, on a scale that holds every interval and zero."""
        low, high = self._extent
        return round(100 * (value - low) / ((high - low) or 1), 1)

    @cached_property
    def _extent(self) -> tuple[float, float]:
        ends = [row[self.figure + end] or 0 for row in self.rows for end in ("_low", "", "_high")]
        return min([0, *ends]), max([0, *ends])


def rankings(study: Study) -> list[Ranking]:
    """One for each outcome with a decision. A portfolio without any is ranked by its counts."""
    lifts = study.lifts
    chosen = {(row["outcome"], row["metric"]) for row in lifts if row["decision"]}
    if not chosen and study.is_portfolio:
        chosen = {(row["outcome"], "conversions") for row in lifts}
    ranked = (row for row in lifts if (row["outcome"], row["metric"]) in chosen)
    return [Ranking(study, rows) for rows in grouped(ranked, "outcome").values()]


def unranked(study: Study) -> list[Outcome]:
    """What no ranking speaks of. A portfolio's other outcomes are given for its whole."""
    ranked = {ranking.first["outcome"] for ranking in rankings(study)}
    arms = [arm for arm in study.arms if arm.name == ALL or not study.is_portfolio]
    return [outcome for arm in arms for outcome in arm.outcomes if outcome.name not in ranked]


def contradictions(studies: Iterable[Study]) -> list[Row]:
    """The checks in which a holdout contradicted the estimate: one for each arm that has one."""
    found = {
        (row["study"], row["arm"]): row
        for study in studies
        for arm in study.arms
        if arm.has_holdout
        for row in arm.tables["checks"]
        if row["check_name"] == "holdout_agrees" and row["status"] in ("warn", "fail")
    }
    return list(found.values())


def _keenness(plan: Row) -> tuple[float, ...]:
    return -(plan["detectable_lift"] or math.inf), *_size(plan)


def _size(plan: Row) -> tuple[float, float]:
    return plan["holdout_share"], plan["test_days"] or 0
