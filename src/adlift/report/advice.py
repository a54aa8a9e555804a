"""What to do and how sure it is, in words for whoever holds the budget."""

from collections.abc import Sequence

from adlift.report import wording
from adlift.report.decisions import Ranking
from adlift.report.results import Row
from adlift.report.studies import is_believed

MOST_NAMED = 3
EVIDENCE = {"randomized": "Experiment", "tested": "Checked estimate", "untested": "Estimate only"}


def action(ranking: Ranking) -> str:
    if not any(map(is_believed, ranking.rows)):
        if ranking.is_total_tested:
            return "The data show what all placements added together, but not what each one did."
        return "The data cannot say what this advertising added."
    if ranking.figure != "profit":
        return "Ranked by conversions added, since there is no figure for profit."
    undecided = ranking.beyond_testing
    calls = {
        "Keep {}.": ranking.decided("keep"),
        "Cut {}.": ranking.decided("cut"),
        "Test {}.": [row for row in ranking.decided("test") if row not in undecided],
        "The data cannot tell if money is made or lost on {}.": undecided,
        "There is no figure for {}.": [row for row in ranking.rows if not is_believed(row)],
    }
    return " ".join(call.format(_named(rows, ranking)) for call, rows in calls.items() if rows)


def _named(rows: Sequence[Row], ranking: Ranking) -> str:
    if len(rows) > MOST_NAMED:
        return f"{len(rows)} {part(ranking)}s"
    return wording.listed([wording.quoted_arm(row) for row in rows])


def part(ranking: Ranking) -> str:
    return "placement" if ranking.study.is_portfolio else "campaign"


def gain(ranking: Ranking) -> str:
    return "conversions" if ranking.first["margin"] is None else "revenue"


def scope(row: Row) -> str:
    """The days, the window and the margin that a figure rests on."""
    facts = []
    if row["first_day"] and row["last_day"]:
        what = "Ads shown" if row["kind"] == "portfolio" else "First exposures"
        facts.append(f"{what} {wording.day(row['first_day'])} to {wording.day(row['last_day'])}.")
    if row["window_days"]:
        facts.append(f"Effects are counted for {wording.days(row['window_days'])} after an ad.")
    if row["margin"] is not None and row["spend"] is not None:
        facts.append(f"Profit is {100 * row['margin']:g}% of added revenue, less ad spend.")
    return " ".join(facts)


def evidence(row: Row) -> str:
    return EVIDENCE.get(row["evidence"], "Estimate") if is_believed(row) else wording.MISSING


def next_step(ranking: Ranking, row: Row) -> str:
    """Why a row is not decided, and the holdout that would decide it. Empty for keep and cut."""
    plan = ranking.plan(row)
    sentences = []
    if row["decision"] == "test" and (row["profit_low"] or 0) > 0:
        share = wording.percent(row["breakeven_share"])
        sentences.append(f"It pays only if at least {share} of the estimated gain is real.")
    if plan:
        sentences.append(wording.sentence_case(_holdout(plan, row)))
    return " ".join(sentences)


def _holdout(plan: Row, row: Row) -> str:
    length = f"for {wording.days(plan['test_days'])}" if plan["test_days"] else "next time"
    test = f"{100 * plan['holdout_share']:g}% of users {length}"
    if plan["would_settle"]:
        cost = f", forgoing about {wording.amount(plan['forgone'], row)} of revenue"
        return f"hold out {test} to settle it{cost if (plan['forgone'] or 0) > 0 else ''}."
    if plan["detectable_lift"] is None:
        least = f"a gain of {wording.amount(plan['detectable_incremental'], row)}"
    else:
        least = f"a lift of {wording.percent(plan['detectable_lift'])}"
    if plan["would_settle"] is None:
        return f"holding out {test} would detect {least} or more."
    return f"no holdout would settle it: the best, {test}, could detect {least} or more."


def sureness(ranking: Ranking) -> str:
    """What holds for every row, and so is said once, under the action."""
    shown = list(filter(is_believed, ranking.rows))
    by_experiment = {row["evidence"] == "randomized" for row in shown}
    sentences = []
    if ranking.is_total_tested:
        rest = ", and each placement's figure is an estimate" if shown else ""
        sentences.append(f"The total was measured by a randomized experiment{rest}.")
    elif by_experiment == {True}:
        sentences.append("This was measured by a randomized experiment.")
    elif by_experiment == {False}:
        sentences.append("These are estimates, which no experiment has confirmed.")
    if shown and shown == ranking.beyond_testing:
        sentences.append("Do not move budget on these figures alone.")
        if ranking.total and shown[1:] and (plan := ranking.plan(ranking.total)):
            sentences.append(f"Taking all of them together, {_holdout(plan, ranking.total)}")
    return " ".join(filter(None, [*sentences, _lead(ranking)]))


def _lead(ranking: Ranking) -> str:
    if not (contrast := ranking.lead_over_next):
        return ""
    best, second = ranking.rows[:2]
    if contrast["return_difference"] is None:
        return ""
    low, high = (contrast[f"return_difference_{end}"] for end in ("low", "high"))
    names = wording.quoted_arm(best), wording.quoted_arm(second)
    if low <= 0 <= high:
        return "{} is ahead of {}, but chance could explain the gap in return.".format(*names)
    return "{} returns clearly more than {} for the money.".format(*names[:: 1 if low > 0 else -1])


def doubt(contradictions: Sequence[Row]) -> str:
    if not contradictions:
        return ""
    names = list(dict.fromkeys(map(wording.quoted_arm, contradictions)))
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1} more"]
    return (
        f"For {wording.listed(names)}, an experiment contradicted the estimate, and is used "
        "instead. Every figure with no experiment behind it deserves doubt."
    )
