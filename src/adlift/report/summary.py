"""The headline table, for a terminal."""

import textwrap

from adlift.report.results import DEMO_TRUTH, Results, Row
from adlift.report.wording import interval, printable

TABLES = ("lift", "lift_history", DEMO_TRUTH)
_KEY = ("study", "arm", "outcome", "metric")


def summarise(results: Results) -> str:
    lift = sorted(results["lift"], key=lambda row: [row[column] for column in _KEY])
    truths = _demo_truths(results)
    columns = {column: [printable(row[column]) for row in lift] for column in _KEY}
    columns["naive"] = [_amplifier(row["naive_amplifier"]) for row in lift]
    columns["adjusted (95% interval)"] = [_adjusted(row) for row in lift]
    columns["true"] = [
        _amplifier(truths.get((row["study"], row["outcome"], row["metric"]))) for row in lift
    ]
    columns["verdict"] = [row["verdict"] for row in lift]
    for column, says_nothing in {"arm": "exposed", "metric": "converters", "true": "-"}.items():
        if set(columns[column]) == {says_nothing}:
            del columns[column]

    legend = "Amplifier: the outcome with the ad over the outcome without it. 1.00 is no effect."
    return "\n\n".join([_aligned(columns), legend, *_reasons(lift)])


def _demo_truths(results: Results) -> dict[tuple[str, str, str], float]:
    """A user's study may share a name with one of the demo's, which stay out of the history."""
    real_runs = {row["run_id"] for row in results["lift_history"]}
    demo = {row["study"] for row in results["lift"] if row["run_id"] not in real_runs}
    return {
        (row["study"], row["outcome"], "converters"): row["true_amplifier"]
        for row in results[DEMO_TRUTH]
        if row["study"] in demo
    }


def _aligned(columns: dict[str, list[str]]) -> str:
    padded = []
    for heading, cells in columns.items():
        width = max(map(len, [heading, *cells]))
        padded.append([cell.ljust(width) for cell in [heading, "-" * width, *cells]])
    return "\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True))


def _reasons(lift: list[Row]) -> list[str]:
    troubled = [row for row in lift if row["verdict"] != "pass"]
    reasons = dict.fromkeys(f"{row['study']}: {row['reason']}" for row in troubled)
    return [textwrap.fill(printable(reason), 100, subsequent_indent="  ") for reason in reasons]


def _adjusted(row: Row) -> str:
    if row["amplifier"] is None:
        return "-" if row["difference"] is None else f"difference {interval(row)}"
    low, high = _amplifier(row["amplifier_low"]), _amplifier(row["amplifier_high"])
    return f"{_amplifier(row['amplifier'])} ({low} to {high})"


def _amplifier(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
