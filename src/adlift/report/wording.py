"""Turns the figures of a result row into a marketer's words."""

import math
import re
from datetime import date

from adlift.report.results import Row
from adlift.report.studies import is_believed

MISSING = "\N{EN DASH}"
MINUS = "\N{MINUS SIGN}"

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
}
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
            return f"{value / (1e3 if suffix == 'k' else size):.3g}{suffix}".replace("-", MINUS)
    return (f"{value:.0f}" if 100 <= abs(value) < 1e4 else f"{value:.2g}").replace("-", MINUS)


def money(value: float | None) -> str:
    """No currency: the tables do not say which."""
    return f"{value:,.2f}" if value is not None and 0.1 <= value < 1000 else number(value)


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


def printable(text: str) -> str:
    """Names come from the data, and neither a terminal nor SVG takes control characters as text."""
    return "".join(character if character.isprintable() else " " for character in text)


def message(text: str | None) -> str:
    """A reason, less its examples: `such as "..."` quotes a cell of the data, perhaps an id."""
    return _EXAMPLE.sub("", text or "").replace("adlift_checks lists", "The evidence lists")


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
    value = row[f"difference{end}"]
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
        can = "can be trusted" if row["verdict"] == "fail" else "can be estimated"
        return f"No lift {can} for {measure}."

    cause = "the campaign" if row["arm"] == "exposed" else f"“{row['arm']}”"
    if row["kind"] == "synergy":
        cause = "adding this placement"
    scope = {
        "population": ", if everyone were exposed",
        "overlap": ", among users who could as well have been in either group",
    }.get(row["estimand"], "")
    if direction(row):
        verb = "raise" if direction(row) > 0 else "lower"
        past = {"raise": "raised", "lower": "lowered"}[verb]
        acted = f"would {verb}" if row["estimand"] == "population" else past
        finding = f"{acted} {measure} by {effect(row).lstrip('+' + MINUS)}{unit(row)}{scope}"
    else:
        finding = f"shows no clear effect on {measure}{scope}: {effect(row)}{unit(row)}"
    return sentence_case(f"{cause} {finding} (95% interval {interval(row)}).")


def _measure(row: Row) -> str:
    name = f"“{row['outcome']}”"
    if row["kind"] == "audience_expansion":
        return f"entries into the audience {name}"
    if row["metric"] == "converters":
        return f"the {name} rate"
    if row["kind"] == "table":
        return name
    return f"the {'number' if row['metric'] == 'conversions' else 'value'} of {name} events"


def _significant(value: float, digits: int) -> str:
    rounded = float(f"{value:.{digits}g}")
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(rounded))))
    return f"{value:,.{decimals}f}".replace("-", MINUS)
