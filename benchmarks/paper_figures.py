"""The figures of docs/paper.md, each drawn from a result table."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
ORANGE, BLUE = "#E69F00", "#0072B2"
GROUPS = {"control": BLUE, "exposed": ORANGE}


def _panels(rows: int, columns: int, share_y: bool = False) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(9, 0.6 + 2.6 * rows), dpi=110, layout="constrained")
    panels = list(figure.subplots(rows, columns, sharey=share_y, squeeze=False).flat)
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels


def amplifiers(estimates: pd.DataFrame) -> Figure:
    figure, (panel,) = _panels(1, 1)
    edges = np.histogram_bin_edges(estimates.amplifier, 50).tolist()
    for estimator, colour in {"naive": ORANGE, "doubly_robust": BLUE}.items():
        runs = estimates.amplifier[estimates.estimator == estimator]
        panel.hist(runs, edges, color=colour, label=estimator.replace("_", " "))
    panel.axvline(1, color="black", linestyle="--", label="truth")
    panel.set(xlabel="amplifier", ylabel="simulated campaigns")
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    return figure


def learners(estimates: pd.DataFrame) -> Figure:
    figure, panels = _panels(1, 2, share_y=True)
    for panel, (world, rows) in zip(panels, estimates.groupby("world", sort=False), strict=True):
        panel.plot(rows.amplifier, rows.learner, "o", color=BLUE, alpha=0.45)
        panel.axvline(1, color="black", linestyle="--")
        panel.set(title=world, xlabel="doubly robust amplifier; the truth is 1")
    panels[0].invert_yaxis()
    return figure


def chunks(rows: pd.DataFrame, published: dict[str, float]) -> Figure:
    figure, panels = _panels(2, 2)
    for panel, (study, amplifier) in zip(panels, published.items(), strict=True):
        panel.hist(rows.amplifier[rows.study == study].dropna(), 8, color=BLUE, rwidth=0.95)
        panel.axvline(amplifier, color="black", linestyle="--", label="the paper's amplifier")
        panel.set(title=study, xlabel="amplifier", ylabel="chunks")
        panel.locator_params(axis="y", integer=True)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", frameon=False)
    return figure


def distributions(bins: pd.DataFrame) -> Figure:
    figure, panels = _panels(1, 2, share_y=True)
    bins = bins.sort_values("bin")
    for panel, stage in zip(panels, ("before", "after"), strict=True):
        for offset, (group, colour) in zip((-0.2, 0.2), GROUPS.items(), strict=True):
            shares = 100 * bins[f"{group}_share_{stage}"]
            panel.bar(bins.bin + offset, shares, 0.4, color=colour, label=group)
        panel.set_xticks(bins.bin[::2], [f"{low:g}" for low in bins.bin_low[::2]])
        panel.set(title=f"{stage} weighting", xlabel="page views, lower edge of the bin")
    panels[0].set_ylabel("% of the group")
    panels[1].legend(frameon=False)
    return figure


def selection(curves: pd.DataFrame, studies: list[str]) -> Figure:
    figure, panels = _panels(len(studies), 2)
    places = [(study, group) for study in studies for group in GROUPS]
    for panel, (study, group) in zip(panels, places, strict=True):
        curve = curves[(curves.study == study) & (curves.group_name == group)].sort_values("bin")
        panel.plot(curve.group_probability, 1000 * curve.success_odds, "o-", color=GROUPS[group])
        panel.set(title=f"{study}, {group}", xlabel=f"probability of being in the {group} group")
        panel.set(ylabel="success odds, per 1,000", ylim=(0, None))
    return figure
