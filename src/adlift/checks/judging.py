"""From measurements to statuses, and from statuses to the one verdict that studies, segments and
click groups share."""

from collections.abc import Iterable
from dataclasses import dataclass

from adlift.checks.catalogue import CHECKS
from adlift.checks.facts import Facts
from adlift.warehouse import Row

_SEVERITY = ["not_evaluated", "pass", "warn", "fail", "not_estimable"]
_OF_THE_WHOLE = ("placements_left_out", "impressions_left_out", "holdout_agrees", "stability")
_RANKS = {name: rank for rank, name in enumerate(CHECKS)}


def applies(check_name: str, design: str) -> bool:
    """The whole of a portfolio is judged by its placements."""
    if design == "total":
        return check_name in _OF_THE_WHOLE
    return design != "experiment" or not CHECKS[check_name].is_observational


def disagreements(troubles: list[Row]) -> list[Row]:
    """What a holdout takes over from the estimate that it tests. Its own figure stands."""
    return [row | {"status": "warn"} for row in troubles if row["check_name"] == "holdout_agrees"]


def of_a_part(arm: str, troubles: list[Row]) -> list[Row]:
    """What a portfolio's total takes over from a placement. One that fails is no part of it."""
    if any(row["status"] == "fail" for row in troubles):
        return []
    return [
        row | {"message": f'For "{arm}": {row["message"]}'}
        for row in troubles
        if not CHECKS[row["check_name"]].is_of_size
    ]


def judged(measurement: Row, limits: Row, comparison: Row) -> Row:
    """With `threshold`, `status` and `message`. `gravest` is the worst status that the evidence
    supports, since a large value may be within chance."""
    check, value = CHECKS[measurement["check_name"]], measurement["value"]
    breached = (each for each in ("fail", "warn") if check.breaches(value, limits[each]))
    supported = _SEVERITY[: _SEVERITY.index(measurement["gravest"]) + 1]
    if value is None or "pass" not in supported:
        status = "not_evaluated"
    else:
        status = next((each for each in breached if each in supported), "pass")
    is_first = status != "fail" and limits["warn"] is not None
    row = measurement | {"status": status, "threshold": limits["warn" if is_first else "fail"]}

    facts, message = Facts(comparison | row, row["facts"]), None
    if status == "not_evaluated":
        message = check.if_unmeasured(facts)
    elif status != "pass" or check.informs:
        message = (row.get("cell_id") is not None and check.in_cell) or check.says(facts)
    return row | {"message": message}


@dataclass(frozen=True)
class Verdict:
    verdict: str
    reason: str
    withholds_totals: bool = False
    withholds_money: bool = False

    def after(self, checks: Iterable[Row], counts_others: bool = False) -> Verdict:
        """No better than this one, and as bad as the worst of the checks."""
        troubles = sorted((row for row in checks if row["status"] in ("warn", "fail")), key=_order)
        if not troubles:
            return self
        first, withheld = troubles[0], {CHECKS[row["check_name"]].withholds for row in troubles}
        verdict, reason = _verdict_of(first), first["message"]
        if counts_others and troubles[1:]:
            reason += f" adlift_checks lists {len(troubles) - 1} more."
        if _SEVERITY.index(verdict) <= _SEVERITY.index(self.verdict):
            verdict, reason = self.verdict, self.reason
        totals, money = "totals" in withheld, "money" in withheld
        return Verdict(
            verdict, reason, self.withholds_totals or totals, self.withholds_money or money
        )


def _verdict_of(row: Row) -> str:
    return "not_estimable" if CHECKS[row["check_name"]].is_fixed else str(row["status"])


def _order(row: Row) -> tuple[int, bool, int, float, str]:
    return (
        -_SEVERITY.index(_verdict_of(row)),
        row["status"] == "warn" and CHECKS[row["check_name"]].is_slight,
        _RANKS[row["check_name"]],
        -round(abs(row["value"] - row["threshold"]), 9),
        row.get("subject") or "",
    )
