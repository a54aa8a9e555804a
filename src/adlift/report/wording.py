"""Turns the figures of a result row into a marketer's words."""

import math
import re
from collections.abc import Sequence
from datetime import date

from adlift.arms import ALL, OTHER
from adlift.report.results import Row
from adlift.report.studies import is_believed

MISSING = "\N{EN DASH}"
MINUS = "\N{MINUS SIGN}"
NO_BREAK = "\N{WORD JOINER}"

_CHECKS = {
    "balance": "feature balance",
    "effective_size": "effective group size",
    "events": "number of conversions",
    "null_outcome": "outcomes that the ad cannot cause",
    "exposure_giveaway": "features that give exposure away",
    "outcome_giveaway": "features that give the outcome away",
    "exposed_lost": "exposed users lost",
    "timing": "when it is served",
    "prior_outcome": "the outcome before the ad",
    "concentration": "outcomes held by a few users",
    "lasting_controls": "controls who stay unexposed",
    "holdout_agrees": "experiment against estimate",
    "holdout_served": "ads served to the holdout",
    "sample_ratio": "size of the holdout",
    "reached_users": "users reached",
    "fading": "effect beyond the window",
    "stability": "steadiness of the estimate",
}
_SIGNS = {None: "", "USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_GROUPS_OF_ARMS = {ALL: "all placements together", OTHER: "the smaller placements"}
_INPUTS = {
    "activity": "the activity log",
    "impressions": "the log of impressions",
    "outcomes": "the log of conversions",
    "audiences": "the log of audiences",
    "users": "the list of users",
    "identities": "the list of identities",
}
_INPUT = re.compile(rf"\badlift_({'|'.join(_INPUTS)})\b")
# A semicolon outside quotes.
_CLAUSE_END = re.compile(r'; (?=(?:[^"]*"[^"]*")*[^"]*$)')
_EXAMPLE = re.compile(
    r' \(such as ".*?"\)|(?:,? such as|(?<=user id),) ".*?"(?:,(?= )(?! most)|(?=[,;:.) ]|$))', re.S
)


def number(value: float | None) -> str:
    """Whole from 100 up, and three significant digits below."""
    if value is None:
        return MISSING
    if abs(value) >= 99.95 or value == int(value):
        return f"{round(value):,}".replace("-", MINUS)
    return _significant(value, 3)


def count(value: float | None) -> str:
    return number(round(value) if value is not None and abs(value) >= 2 else value)


def compact(value: float) -> str:
    """Short enough for an axis."""
    for size, suffix in [(1e9, "B"), (1e6, "M"), (1e4, "k")]:
        if 1000 * size > abs(value) >= size:
            return _short(value / (1e3 if suffix == "k" else size), 3) + suffix
    return _short(value, len(f"{abs(value):.0f}") if 100 <= abs(value) < 1e4 else 2)


def _short(value: float, digits: int) -> str:
    """Rounded first, or 99.7 would read 1e+02."""
    return f"{float(f'{value:.{digits}g}'):g}".replace("-", MINUS)


def cash(value: float | None, row: Row) -> str:
    """In the row's currency, if it names one."""
    if value is None:
        return MISSING
    sign = _SIGNS.get(row["currency"], f"{row['currency']}\N{NO-BREAK SPACE}")
    digits = f"{abs(value):,.2f}" if 0.1 <= abs(value) < 99.995 else number(abs(value))
    return (MINUS + NO_BREAK if value < 0 else "") + sign + digits


def _whole_cash(value: float | None, row: Row) -> str:
    return cash(round(value) if value and abs(value) >= 10 else value, row).removesuffix(".00")


def spend(row: Row) -> str:
    return _whole_cash(row["spend"], row)


def amount(value: float | None, row: Row) -> str:
    """A total of the row's outcome, which is money only where it has a margin."""
    return count(value) if row["margin"] is None else _whole_cash(value, row)


def per_user(value: float | None, row: Row) -> str:
    return rate(value, row["metric"]) if row["margin"] is None else cash(value, row)


def span(row: Row, column: str) -> str:
    return f"{amount(row[f'{column}_low'], row)} to {amount(row[f'{column}_high'], row)}"


def times(value: float | None) -> str:
    return MISSING if value is None else f"{value:,.2f}\N{MULTIPLICATION SIGN}".replace("-", MINUS)


def percent(share: float | None) -> str:
    if share is None:
        return MISSING
    return (_significant(100 * share, 2) if abs(share) >= 5e-9 else "0") + "%"


def rate(value: float | None, metric: str) -> str:
    return (
        number(100 * value) + "%" if value is not None and metric == "converters" else number(value)
    )


def lift(amplifier: float | None) -> str:
    """An amplifier of 1.2 is a lift of +20%."""
    if amplifier is None:
        return MISSING
    return ("+" if amplifier > 1 else "") + percent(amplifier - 1)


def size(value: float | None) -> str:
    return MISSING if value is None else f"{abs(value):.3f}"


def feature(row: Row) -> str:
    return str(row["feature"] if row["level"] is None else f"{row['feature']}: {row['level']}")


def check(name: str) -> str:
    return _CHECKS.get(name, name.replace("_", " "))


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def day(value: date) -> str:
    return f"{value.day} {value:%b %Y}"


def days(length: float) -> str:
    return "1 day" if length == 1 else f"{length:g} days"


def response_bin(row: Row) -> str:
    start, end = row["bin_from"], row["bin_to"]
    if end is None:
        return f"{start:g} or more"
    return f"{start:g}" if start == end else f"{start:g}\N{EN DASH}{end:g}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def arm_or_study(row: Row) -> str:
    return str(row["study"] if row["arm"] == "exposed" else row["arm"])


def arm_title(row: Row) -> str:
    return sentence_case(_GROUPS_OF_ARMS.get(row["arm"], "")) or arm_or_study(row)


def quoted_arm(row: Row) -> str:
    return _GROUPS_OF_ARMS.get(row["arm"], f"“{arm_or_study(row)}”")


def counted_as(row: Row) -> str:
    return str(row["metric"] if row["margin"] is None else "revenue")


def printable(text: str) -> str:
    """Names come from the data, and neither a terminal nor SVG takes control characters as text."""
    return "".join(character if character.isprintable() else " " for character in text)


def message(text: str | None) -> str:
    """A reason, less its examples: `such as "..."` quotes a cell of the data, perhaps an id."""
    return _EXAMPLE.sub("", text or "").replace("adlift_checks lists", "The evidence lists")


def cause_and_remedy(reason: str | None) -> tuple[str, str]:
    """What went wrong, for anyone, and what to change, which names the settings."""
    cause, *remedy = _CLAUSE_END.split(message(reason), maxsplit=1)
    cause = _INPUT.sub(lambda found: _INPUTS[found[1]], cause)
    cause = sentence_case(cause.replace(" (see adlift_attrition)", ""))
    return (f"{cause}.", remedy[0]) if remedy else (cause, "")


def has_lift(row: Row) -> bool:
    """A ratio is undefined where the rate without the ad is not positive."""
    return None not in (row["amplifier"], row["amplifier_low"], row["amplifier_high"])


def direction(row: Row) -> int:
    """1 or -1 if the interval that the page shows lies wholly above or below no effect, else 0."""
    column, neutral = ("amplifier", 1) if has_lift(row) else ("difference", 0)
    low, high = row[f"{column}_low"], row[f"{column}_high"]
    return 0 if None in (low, high) else int(low > neutral) - int(high < neutral)


def effect(row: Row, end: str = "") -> str:
    """The lift, or the difference where there is no lift. `end` is "_low" or "_high"."""
    if has_lift(row):
        return lift(row[f"amplifier{end}"])
    return gap(row[f"difference{end}"], row)


def gap(value: float | None, row: Row) -> str:
    sign = "+" if value is not None and value > 0 else ""
    if value is not None and row["metric"] == "converters":
        return f"{sign}{number(100 * value)} points"
    return sign + number(value)


def unit(row: Row) -> str:
    return "" if has_lift(row) or row["metric"] == "converters" else " a user"


def interval(row: Row) -> str:
    return f"{effect(row, '_low')} to {effect(row, '_high')}"


def headline(row: Row) -> str:
    measure = _measure(row)
    if not is_believed(row):
        return (
            f"The data cannot say what happened to {measure}. That is no sign of a poor campaign."
        )

    cause = "the campaign" if row["arm"] == "exposed" else quoted_arm(row)
    if row["kind"] == "synergy":
        cause = "adding this placement"
    scope = {
        "population": ", if everyone were exposed",
        "overlap": ", among users who could as well have been in either group",
    }.get(row["estimand"], " in the days after an ad" if row["kind"] == "portfolio" else "")
    if direction(row):
        verb = "raise" if direction(row) > 0 else "lower"
        past = {"raise": "raised", "lower": "lowered"}[verb]
        acted = f"would {verb}" if row["estimand"] == "population" else past
        finding = f"{acted} {measure} by {effect(row).lstrip('+' + MINUS)}{unit(row)}{scope}"
    else:
        finding = f"had no clear effect on {measure}{scope}: {effect(row)}{unit(row)}"
    return sentence_case(f"{cause} {finding} (95% interval {interval(row)}).")


def _measure(row: Row) -> str:
    name = f"“{row['outcome']}”"
    if row["kind"] == "audience_expansion":
        return f"entries into the audience {name}"
    if row["metric"] == "converters":
        return f"the {name} rate"
    if row["margin"] is not None:
        return f"revenue ({name})"
    if row["kind"] == "table":
        return name
    return f"the {'number' if row['metric'] == 'conversions' else 'value'} of {name} events"


def _significant(value: float, digits: int) -> str:
    rounded = float(f"{value:.{digits}g}")
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(rounded))))
    return f"{value:,.{decimals}f}".replace("-", MINUS)
