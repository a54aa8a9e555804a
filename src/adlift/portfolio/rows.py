"""Figures as rows of adlift_int_portfolio_figures. `figure` says which columns a row fills.

total       `incremental` and what `followed`, with their variances and `covariance`
holdout     the `covariance` of that increment with its experiment's
days_since  for one bin: `incremental`, and the `log_amplifier` of one impression
frequency   the same
stability   the variance of the total's `log_amplifier`
part        none: the placement is part of the whole portfolio's figure
cell        the `log_amplifier` behind that figure, at a `level`, frequency (`bin_from`) and `age`
contrast    the `covariance` of its increment with that of the placement `other_id`
"""

import math
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa

from adlift.portfolio.figures import Figure, Figures
from adlift.warehouse import Row

SCHEMA = pa.schema(
    dict.fromkeys(["comparison_id", "measure"], pa.int32())
    | {"figure": pa.string()}
    | dict.fromkeys(["bin_from", "bin_to", "level", "age", "other_id"], pa.int32())
    | dict.fromkeys(["incremental", "variance", "followed", "followed_variance"], pa.float64())
    | dict.fromkeys(["covariance", "log_amplifier", "log_amplifier_variance"], pa.float64())
)
UNSETTLED = 1e6


def of_placement(figures: Figures, placement: int, is_tested: bool) -> Iterator[Row]:
    cells = figures.cells
    added = figures.added(cells.holding(placement))
    yield from _totals(figures, placement, added, figures.followed(placement), is_tested)
    for figure, axis in {"days_since": "age", "frequency": "frequency"}.items():
        for (start, end), own in cells.bins(placement, axis).items():
            added, effect = figures.added(own), figures.log_amplifier(own)
            yield {
                "comparison_id": placement,
                "figure": figure,
                "bin_from": start,
                "bin_to": end and end - (axis == "frequency"),
                "incremental": added.value,
                "variance": figures.variance(added),
                "log_amplifier": effect.value,
                "log_amplifier_variance": figures.variance(effect),
            }


def of_whole(
    figures: Figures, study_id: int, is_tested: bool, finest: pd.DataFrame
) -> Iterator[Row]:
    """`finest` lists the cells as SQL knows them, before they were merged."""
    cells = figures.cells
    yield from _totals(figures, study_id, figures.added_by_all(), figures.followed(None), is_tested)
    added = {placement: figures.added(cells.holding(placement)) for placement in cells.placements}
    for placement, own in added.items():
        key = {"comparison_id": placement}
        yield key | {"figure": "part"}
        for other_id, other in added.items():
            covariance = figures.covariance(own, other)
            yield key | {"figure": "contrast", "other_id": other_id, "covariance": covariance}

    known = finest[finest["comparison_id"].isin(cells.placements)]
    effects = figures.solution.effects[cells.of(known)]
    rows = known.rename(columns={"frequency": "bin_from"})
    yield from rows.assign(figure="cell", log_amplifier=effects).to_dict("records")


def unsteadiness(figures: Figures, added: Figure, followed: Figure) -> float:
    """The standard error of the log amplifier."""
    without = followed.value - added.value
    if not without * followed.value > 0:
        return UNSETTLED
    loading = followed.loading / followed.value - (followed.loading - added.loading) / without
    return math.sqrt(figures.variance(Figure(0, loading)))


def stability(comparison_id: int, error: float) -> Row:
    return {"comparison_id": comparison_id, "figure": "stability"} | {
        "log_amplifier_variance": error**2
    }


def _totals(
    figures: Figures, comparison_id: int, added: Figure, followed: Figure, is_tested: bool
) -> Iterator[Row]:
    yield stability(comparison_id, unsteadiness(figures, added, followed))
    yield {
        "comparison_id": comparison_id,
        "figure": "total",
        "incremental": added.value,
        "variance": figures.variance(added),
        "followed": followed.value,
        "followed_variance": figures.variance(followed),
        "covariance": figures.covariance(added, followed),
    }
    if is_tested:
        covariance = figures.covariance(added, figures.experiment(comparison_id))
        yield {"comparison_id": comparison_id, "figure": "holdout", "covariance": covariance}
