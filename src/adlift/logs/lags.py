"""Finds the events that a placement follows at a sharp lag, from a sample of its impressions.

Impressions come at a base rate, plus a rate for each lag after each kind of event. EM shares each
impression among its user's nearby events, which bursts of page views would fool a histogram into
counting several times. Times are in seconds.
"""

from dataclasses import dataclass, replace

import numpy as np

from adlift.arrays import Flags, Floats, Integers

MINUTE, HOUR = 60, 3_600
REACH = 26 * HOUR
ROUNDS = 40
MOST_TRIGGERS = 4
# The base rate follows the calendar this closely, so that it explains a batch sent at 9:30.
BASE_STEP = 10 * MINUTE
# Thinner, wider or smaller mass is targeting, not a trigger.
LEAST_CONTRAST, WIDEST, LEAST_SHARE, LEAST_IMPRESSIONS = 5, 6 * HOUR, 0.005, 5
# A log likelihood ratio that the best of all stretches does not reach by chance.
LEAST_EVIDENCE = 20
TAIL = 0.001
_AFTER = np.concatenate([np.arange(2 * MINUTE), np.arange(2 * MINUTE, REACH + 1, MINUTE)])
FINE_EDGES = np.union1d(-_AFTER, _AFTER).astype(float)


@dataclass(frozen=True)
class Source:
    """A kind of event, as one placement meets it."""

    events: float
    """How many there were on the days when the placement ran."""
    slot: float
    """The unit to which the two logs' times are rounded, or 0."""

    @property
    def edges(self) -> Floats:
        if not self.slot:
            return FINE_EDGES
        slots = REACH // self.slot
        edges: Floats = self.slot * (np.arange(-slots, slots + 2) - 0.5)
        return edges


@dataclass(frozen=True)
class Neighbours:
    """Sampled impressions, and a pair for each of them and each event of its user within reach."""

    times: Floats
    users: float
    sources: list[Source]
    impression: Integers
    source: Integers
    lag: Floats


@dataclass(frozen=True)
class Trigger:
    source: int
    low: float
    high: float
    typical: float
    share: float
    """Of the impressions, those that it accounts for."""
    pairs: Integers
    """Those inside its lags, of impressions that no stronger trigger took."""


def find_triggers(neighbours: Neighbours) -> list[Trigger]:
    """The strongest first. Each is sought among the impressions that the earlier ones leave."""
    is_left = np.ones(len(neighbours.times), bool)
    triggers: list[Trigger] = []
    while len(triggers) < MOST_TRIGGERS and is_left[neighbours.impression].any():
        pairs = np.flatnonzero(is_left[neighbours.impression])
        left = replace(
            neighbours,
            impression=neighbours.impression[pairs],
            source=neighbours.source[pairs],
            lag=neighbours.lag[pairs],
        )
        blame = _blame(left, is_left)
        found = [_sharpest(left, blame, source) for source in np.unique(left.source).tolist()]
        # Where two logs hold the same events they tie, and the later source is taken.
        best = max(filter(None, found[::-1]), key=lambda each: round(each.share, 6), default=None)
        if best is None:
            break
        triggers.append(replace(best, pairs=pairs[best.pairs]))
        is_left[left.impression[best.pairs]] = False
    return triggers


def _bins(edges: Floats, lag: Floats) -> Integers:
    bins: Integers = (edges.searchsorted(lag, "right") - 1).clip(0, len(edges) - 2)
    return bins


def _blame(neighbours: Neighbours, is_left: Flags) -> Floats:
    """For each pair, the probability that its event brought its impression."""
    cell, chances = np.empty(len(neighbours.lag), int), np.empty(len(neighbours.lag))
    for number, source in enumerate(neighbours.sources):
        own, edges = neighbours.source == number, source.edges
        bins = _bins(edges, neighbours.lag[own])
        cell[own] = bins * len(neighbours.sources) + number
        chances[own] = source.events * np.diff(edges)[bins]
    step = max(BASE_STEP, *(source.slot for source in neighbours.sources))
    _, moment = np.unique(neighbours.times // step, return_inverse=True)

    count = len(neighbours.times)
    even = 1 / (1 + np.bincount(neighbours.impression, minlength=count))
    blame, unexplained = even[neighbours.impression], even * is_left
    for _ in range(ROUNDS):
        rate = np.bincount(cell, blame)[cell] / chances
        base = np.bincount(moment, unexplained)[moment] / (neighbours.users * step)
        total = base + np.bincount(neighbours.impression, rate, count) + 1e-300
        blame, unexplained = rate / total[neighbours.impression], base / total * is_left
    return np.asarray(blame)


def _sharpest(neighbours: Neighbours, blame: Floats, number: int) -> Trigger | None:
    """The stretch of one source's lags that stands out most from the rest, if it is sharp."""
    source, own = neighbours.sources[number], np.flatnonzero(neighbours.source == number)
    least = max(LEAST_IMPRESSIONS, LEAST_SHARE * len(neighbours.times))
    if blame[own].sum() < least:
        return None
    edges = source.edges
    bins = _bins(edges, neighbours.lag[own])
    mass = np.concatenate([[0], np.bincount(bins, blame[own], len(edges) - 1).cumsum()])

    # Every short length, and ever coarser ones beyond.
    lengths = np.unique(np.geomspace(1, len(edges) - 1, 120).astype(int))
    first, length = (each.ravel() for each in np.meshgrid(np.arange(len(edges) - 1), lengths))
    last = np.minimum(first + length, len(edges) - 1)
    width, inside = edges[last] - edges[first], mass[last] - mass[first]
    allowed = (inside >= least) & (width <= max(WIDEST, source.slot))
    first, last, width, inside = (each[allowed] for each in (first, last, width, inside))
    outside = mass[-1] - inside + 1
    density, rest = inside / width, outside / (edges[-1] - edges[0] - width)
    even = (mass[-1] + 1) / (edges[-1] - edges[0])
    evidence = inside * np.log(density / even) + outside * np.log(rest / even)
    fit = np.where(density > LEAST_CONTRAST * rest, evidence, 0)
    if fit.max(initial=0) < LEAST_EVIDENCE:
        return None

    best = fit.argmax()
    within = own[(bins >= first[best]) & (bins < last[best])]
    low, typical, high = np.quantile(
        neighbours.lag[within], [TAIL, 0.5, 1 - TAIL], weights=blame[within], method="inverted_cdf"
    )
    low, high = np.floor(low), np.ceil(high)
    pairs = own[(neighbours.lag[own] >= low) & (neighbours.lag[own] <= high)]
    return Trigger(number, low, high, typical, inside[best] / len(neighbours.times), pairs)
