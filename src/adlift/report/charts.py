"""One function for each chart. Titles and legends are in the templates, where text can wrap."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from adlift.report import canvas, wording
from adlift.report.canvas import COLOURS, chart, column
from adlift.report.results import Row
from adlift.report.studies import grouped, is_believed, ordered

GROUPS = {"control": COLOURS["orange"], "exposed": COLOURS["blue"]}
CLICK_GROUPS = {"b": "pale", "c": "orange", "d": "blue", "e": "red"}
MOST_LEVELS = 8
_ENDS = ("_low", "", "_high")
_STAGES = {"before": "Before weighting", "after": "After weighting"}


@chart
def naive_against_adjusted(row: Row) -> Axes:
    panel = canvas.listing("Lift", ["Naive", "Adjusted"], row_height=0.42)
    for position, (name, colour) in enumerate([("naive_amplifier", "pale"), ("amplifier", "sky")]):
        if row[name] is not None:
            panel.barh(position, row[name] - 1, height=0.6, color=COLOURS[colour])
    _intervals(panel, [1], [row], COLOURS["ink"])
    panel.use_sticky_edges = False
    return panel


@chart
def overlap(rows: Sequence[Row]) -> Axes:
    """The bins are equally wide in log odds, so that rare exposure does not crowd at zero."""
    rows = ordered(rows, "bin")
    places = column(rows, "bin")
    panels = _before_and_after("Chance of being exposed (propensity)", rows, places)
    marked = _spread(places)
    names = [wording.percent(rows[i]["propensity_low"]) for i in marked]
    step = 2 if len(names) == 3 and len(names[0]) > 5 else 1
    for panel in panels:
        panel.set_xticks(places[marked[::step]] - 0.5, names[::step])
    return panels[0]


@chart
def balance(rows: Sequence[Row]) -> Axes:
    panel = canvas.listing("Imbalance (0 is none)", [wording.feature(row) for row in rows])
    before, after = (abs(column(rows, f"rank_imbalance_{stage}")) for stage in _STAGES)
    places = np.arange(len(rows))
    panel.hlines(places, before, after, color=COLOURS["pale"])
    panel.plot(before, places, "o", color=COLOURS["grey"], markerfacecolor="white")
    panel.plot(after, places, "o", color=COLOURS["blue"])
    # A floor on the scale keeps trifling gaps looking trifling.
    widest = np.nanmax([0.25, *before, *after])
    panel.set_xlim(-0.04 * widest, 1.05 * widest)
    return panel


@chart
def distribution(rows: Sequence[Row]) -> Axes:
    if all(row["level"] is not None for row in rows):
        return _levels(rows)
    numbers = [row for row in rows if row["level"] is None]
    missing = [row for row in rows if row["level"] is not None]
    # Missing values stand apart, after the largest.
    gap = max(1, len(numbers) // 4)
    places = np.array([*range(len(numbers)), *[len(numbers) + gap] * len(missing)])
    label = canvas.shortened(rows[0]["feature"], 36) + ", low to high"
    panels = _before_and_after(label, numbers + missing, places)
    ticks = {}
    for index in _spread(places[: len(numbers)])[: 2 if missing else 3]:
        low, high = numbers[index]["bin_low"], numbers[index]["bin_high"]
        ticks[index if low == high else index - 0.5] = wording.compact(low)
    if missing:
        ticks[places[-1]] = "missing"
    for panel in panels:
        panel.set_xticks(list(ticks), list(ticks.values()))
    return panels[0]


def _levels(rows: Sequence[Row]) -> Axes:
    def size(row: Row) -> float:
        return float(max(row[f"{group}_share_before"] or 0 for group in GROUPS))

    rows = sorted(rows, key=size, reverse=True)[:MOST_LEVELS]
    panels = canvas.listings(
        "Share of the group", [row["level"] for row in rows], list(_STAGES.values())
    )
    for panel, stage in zip(panels, _STAGES, strict=True):
        for shift, (group, colour) in zip((0.19, -0.19), GROUPS.items(), strict=True):
            shares = column(rows, f"{group}_share_{stage}")
            panel.barh(np.arange(len(rows)) + shift, shares, height=0.36, color=colour)
        panel.xaxis.set_major_formatter(canvas.percent_ticks())
    return panels[0]


def _before_and_after(x_label: str, rows: Sequence[Row], places: np.ndarray) -> list[Axes]:
    panels = canvas.panels(x_label, "Share of the group", list(_STAGES.values()))
    slots = (places - places.min()).astype(int)
    edges = places.min() - 0.5 + np.arange(slots.max() + 2)
    for panel, stage in zip(panels, _STAGES, strict=True):
        for group, colour in GROUPS.items():
            shares = np.zeros(len(edges) - 1)
            shares[slots] = np.nan_to_num(column(rows, f"{group}_share_{stage}"))
            # Filled against outlined, so that the groups differ in black and white too.
            look = {"fill": True, "alpha": 0.55} if group == "control" else {"linewidth": 1.6}
            panel.stairs(shares, edges, color=colour, **look)  # type: ignore[arg-type]
        panel.yaxis.set_major_formatter(canvas.percent_ticks())
    return panels


def _spread(places: np.ndarray) -> list[int]:
    """Which of these rising places to label: up to three, clear of each other."""
    span = places[-1] - places[0]
    marked: list[int] = []
    for share in (0.1, 0.5, 0.9):
        nearest = int(abs(places - places[0] - share * span).argmin())
        if not marked or places[nearest] - places[marked[-1]] > 0.3 * span:
            marked.append(nearest)
    return marked


@chart
def chunks(rows: Sequence[Row], lead: Row) -> Axes:
    panel = canvas.axes("Lift within a chunk", "Chunks")
    lifts = column(rows, "amplifier") - 1
    panel.hist(lifts, bins=min(10, len(rows)), color=COLOURS["sky"], edgecolor="white")
    panel.axvline(lead["amplifier"] - 1, color=COLOURS["ink"])
    panel.axvline(0, color=COLOURS["grey"], linewidth=1, linestyle=":")
    panel.xaxis.set_major_formatter(canvas.lift_ticks())
    panel.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    return panel


@chart
def selection(rows: Sequence[Row]) -> Axes:
    by_group = grouped(rows, "group_name")
    panels = canvas.panels(
        "Chance of belonging to that group", "Odds of converting", ["Controls", "Exposed"]
    )
    for panel, (group, colour) in zip(panels, GROUPS.items(), strict=True):
        bins = ordered(by_group.get(group, []), "bin")
        panel.plot(column(bins, "group_probability"), column(bins, "success_odds"), "o-", c=colour)
        panel.xaxis.set_major_formatter(canvas.percent_ticks())
        panel.yaxis.set_major_formatter(canvas.plain_ticks())
    panels[0].set_ylim(bottom=0)
    return panels[0]


@chart
def segments(rows: Sequence[Row], lead: Row) -> Axes:
    labels = [row["segment_value"] or "(missing)" for row in rows]
    panel = canvas.listing("Lift", labels, row_height=0.28)
    _intervals(panel, range(len(rows)), rows, COLOURS["blue"])
    if lead["amplifier"] is not None:
        panel.axvline(lead["amplifier"] - 1, color=COLOURS["grey"], linewidth=1, linestyle="--")
    return panel


def _intervals(panel: Axes, places: Sequence[int], rows: Sequence[Row], colour: str) -> None:
    _dots(panel, places, [column(rows, f"amplifier{end}") - 1 for end in _ENDS], colour)
    panel.xaxis.set_major_formatter(canvas.lift_ticks())


def _dots(panel: Axes, places: Sequence[int], figures: Sequence[np.ndarray], colour: str) -> None:
    low, middle, high = figures
    panel.axvline(0, color=COLOURS["grey"], linewidth=1)
    panel.hlines(places, low, high, color=colour)
    panel.plot(middle, places, "o", color=colour)


@chart
def response(rows: Sequence[Row]) -> Axes:
    is_time = rows[0]["axis"] == "days_since"
    panel = canvas.axes(
        "Days since the impression" if is_time else "Earlier impressions in the window",
        "Lift of one impression",
    )
    places = np.arange(len(rows))
    _upright_intervals(panel, places, rows)
    panel.set_xticks(places, [wording.response_bin(row) for row in rows])
    return panel


def _upright_intervals(panel: Axes, places: np.ndarray, rows: Sequence[Row]) -> None:
    low, middle, high = (column(rows, f"amplifier{end}") - 1 for end in _ENDS)
    panel.axhline(0, color=COLOURS["grey"], linewidth=1)
    panel.vlines(places, low, high, color=COLOURS["sky"])
    panel.plot(places, middle, "o-", color=COLOURS["blue"], markersize=4, linewidth=1.2)
    panel.set_xlim(-0.5, len(rows) - 0.5)
    panel.yaxis.set_major_formatter(canvas.lift_ticks())


@chart
def before_and_after(rows: Sequence[Row], lead: Row) -> Axes:
    rows = sorted(rows, key=lambda row: row["period"] != "before")
    is_share = lead["metric"] == "converters"
    label = "Share who convert" if is_share else f"Mean {wording.counted_as(lead)}"
    panel = canvas.axes("One window on each side of the ad", label)
    places = np.arange(len(rows))
    for shift, (group, colour) in zip((0.17, -0.17), GROUPS.items(), strict=True):
        panel.bar(places + shift, column(rows, f"{group}_rate"), width=0.32, color=colour)
    panel.set_xticks(places, [row["period"].capitalize() for row in rows])
    panel.yaxis.set_major_formatter((canvas.percent_ticks if is_share else canvas.plain_ticks)())
    return panel


@chart
def experiment_against_estimate(rows: Sequence[Row], lead: Row) -> Axes:
    label = f"Added {wording.counted_as(lead)}"
    panel = canvas.listing(label, ["Experiment", "Estimate"], row_height=0.5)
    _dots(panel, [0, 1], [column(rows, f"incremental{end}") for end in _ENDS], COLOURS["blue"])
    panel.xaxis.set_major_formatter(lambda value, _: wording.compact(value))
    return panel


@chart
def click_groups(rows: Sequence[Row]) -> Axes:
    """Group A, who do nothing, would dwarf the rest: it is the remainder."""
    labels = [row["item"] or "all" for row in rows]
    panel = canvas.listing("Share of users", labels, row_height=0.42)
    starts = np.zeros(len(rows))
    for group in "debc":
        shares = np.nan_to_num(column(rows, f"share_{group}")).clip(min=0)
        colour = COLOURS[CLICK_GROUPS[group]]
        panel.barh(range(len(rows)), shares, 0.66, starts, color=colour, edgecolor="white")
        starts += shares
    panel.xaxis.set_major_formatter(canvas.percent_ticks())
    return panel


@chart
def uplift_curve(rows: Sequence[Row], metric: str) -> Axes:
    panel = canvas.axes("Share of users reached, best first", f"Incremental {metric}")
    looks = {"tcvr": (COLOURS["blue"], "-", 2), "cvr": (COLOURS["orange"], "--", 3)}
    for ranking, points in grouped(rows, "ranking").items():
        points = ordered(points, "share_reached")
        reached, gained = ([0, *column(points, name)] for name in ("share_reached", "incremental"))
        colour, line, layer = looks[ranking]
        panel.plot(reached, gained, line, color=colour, zorder=layer)
    panel.plot([0, reached[-1]], [0, gained[-1]], ":", color=COLOURS["grey"], linewidth=1.2)
    panel.xaxis.set_major_formatter(canvas.percent_ticks())
    panel.yaxis.set_major_formatter(canvas.plain_ticks())
    return panel


@chart
def history(runs: Sequence[Row]) -> Axes:
    """Runs stand evenly spaced, oldest first: several may share a day."""
    panel = canvas.axes("Run (UTC)", "Lift")
    places = np.arange(len(runs))
    _upright_intervals(panel, places, runs)
    gaps = [place for place, run in enumerate(runs) if not is_believed(run)]
    panel.plot(gaps, [0] * len(gaps), "x", color=COLOURS["red"])
    for place in range(1, len(runs)):
        if runs[place]["settings_hash"] != runs[place - 1]["settings_hash"]:
            panel.axvline(place - 0.5, color=COLOURS["grey"], linewidth=1, linestyle="--")

    span = runs[-1]["run_at"] - runs[0]["run_at"]
    pattern = "%d %b %H:%M" if span.days < 3 else "%d %b %Y"
    marked = _spread(places)
    panel.set_xticks(marked, [runs[i]["run_at"].strftime(pattern).lstrip("0") for i in marked])
    return panel
