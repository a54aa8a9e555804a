"""The decisions and the headline table, for a terminal."""

import textwrap
from collections.abc import Sequence

from adlift.report import advice, wording
from adlift.report.decisions import Ranking, contradictions, rankings
from adlift.report.results import DEMO_TRUTH, Results, Row
from adlift.report.studies import Study, grouped, studies_in
from adlift.report.wording import printable

TABLES = ("lift", "lift_history", "checks", "test_plan", "contrasts", DEMO_TRUTH)
_KEY = ("study", "arm", "outcome", "metric")
_ASCII = str.maketrans(
    {wording.MINUS: "-", wording.MISSING: "-", wording.NO_BREAK: "", "“": '"', "”": '"'}
)

Truths = dict[tuple[str, ...], Row]


def summarise(results: Results) -> str:
    studies, truths = studies_in(results), _demo_truths(results)
    decisions = [
        block
        for study in studies
        for ranking in rankings(study)
        for block in _decisions(ranking, truths)
    ]
    doubt = _paragraph(advice.doubt(contradictions(studies)))
    legend = "Amplifier: the outcome with the ad over the outcome without it. 1.00 is no effect."
    blocks = [*decisions, doubt, _amplifiers(studies, truths), legend, *_reasons(studies)]
    return "\n\n".join(filter(None, blocks))


def _decisions(ranking: Ranking, truths: Truths) -> list[str]:
    rows = [*ranking.rows, *filter(None, [ranking.total])]
    columns = {
        advice.part(ranking): [wording.arm_or_study(row) for row in rows],
        "decision": ["-" if row is ranking.total else row["decision"] or "-" for row in rows],
        "profit (95% interval)": [_ranged(row, "profit") for row in rows],
        "spend": [wording.spend(row) for row in rows],
        "true": [wording.amount(_true(truths, row, "incremental"), row) for row in rows],
        "adlift": [wording.amount(row["incremental"], row) for row in rows],
        "last touch": [wording.amount(row["last_touch"], row) for row in rows],
        "evidence": [advice.evidence(row).lower() for row in rows],
    }
    if ranking.figure != "profit":
        columns["adlift"] = [_ranged(row, "incremental") for row in rows]
    shown = {name: cells for name, cells in columns.items() if set(map(_plain, cells)) != {"-"}}
    first, gain = ranking.first, f"{advice.gain(ranking)} added"
    rivals = [name for name in ("true", "adlift", "last touch") if name in shown]
    if not rivals[1:]:
        shown = {gain if name == "adlift" else name: cells for name, cells in shown.items()}
    notes = [
        f"Under {wording.listed(rivals)}: the {gain}." if rivals[1:] else "",
        f'The outcome is "{first["outcome"]}". {advice.scope(first)}',
        *(
            f"{wording.arm_or_study(row)}: {step}"
            for row in ranking.rows
            if (step := advice.next_step(ranking, row))
        ),
    ]
    return [
        _paragraph(f"{ranking.study.name}: {advice.action(ranking)} {advice.sureness(ranking)}"),
        _aligned(shown),
        "\n".join(map(_paragraph, filter(None, notes))),
    ]


def _amplifiers(studies: Sequence[Study], truths: Truths) -> str:
    lift = [row for study in studies for row in study.lifts]
    columns = {column: [row[column] for row in lift] for column in _KEY}
    columns["naive"] = [_amplifier(row["naive_amplifier"]) for row in lift]
    columns["adjusted (95% interval)"] = [_adjusted(row) for row in lift]
    columns["true"] = [_amplifier(_true(truths, row, "amplifier")) for row in lift]
    columns["verdict"] = [row["verdict"] for row in lift]
    says_nothing = {"arm": "exposed", "metric": "converters", "naive": "-", "true": "-"}
    return _aligned(
        {name: cells for name, cells in columns.items() if set(cells) != {says_nothing.get(name)}}
    )


def _demo_truths(results: Results) -> Truths:
    """A user's study may share a name with one of the demo's, which stay out of the history."""
    real_runs = {row["run_id"] for row in results["lift_history"]}
    demo = {row["study"] for row in results["lift"] if row["run_id"] not in real_runs}
    # The first release's truths name neither.
    implied = {"arm": "exposed", "metric": "converters"}
    return {
        tuple(row.get(column) or implied[column] for column in _KEY): row
        for row in results[DEMO_TRUTH]
        if row["study"] in demo
    }


def _true(truths: Truths, row: Row, figure: str) -> float | None:
    return truths.get(tuple(row[column] for column in _KEY), {}).get(f"true_{figure}")


def _aligned(columns: dict[str, list[str]]) -> str:
    padded = []
    for heading, cells in columns.items():
        shown = list(map(_plain, cells))
        width = max(map(len, [heading, *shown]))
        padded.append([cell.ljust(width) for cell in [heading, "-" * width, *shown]])
    return "\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True))


def _reasons(studies: Sequence[Study]) -> list[str]:
    paragraphs = []
    for study in studies:
        troubled = (row for arm in study.arms for each in arm.outcomes for row in each.troubles)
        for reason, rows in grouped(troubled, "reason").items():
            arms = list(grouped(rows, "arm"))
            which = f", {', '.join(arms)}" if len(arms) < len(study.arms) else ""
            paragraphs.append(_paragraph(f"{study.name}{which}: {reason}"))
    return paragraphs


def _paragraph(text: str) -> str:
    return textwrap.fill(_plain(text), 100, subsequent_indent="  ")


def _plain(text: str) -> str:
    return printable(text.translate(_ASCII))


def _ranged(row: Row, column: str) -> str:
    if row[column] is None:
        return "-"
    return f"{wording.amount(row[column], row)} ({wording.span(row, column)})"


def _adjusted(row: Row) -> str:
    if row["amplifier"] is None:
        return "-" if row["difference"] is None else f"difference {wording.interval(row)}"
    low, high = _amplifier(row["amplifier_low"]), _amplifier(row["amplifier_high"])
    return f"{_amplifier(row['amplifier'])} ({low} to {high})"


def _amplifier(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
