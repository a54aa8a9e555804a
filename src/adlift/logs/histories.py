"""Statistics of users' pasts, from rows of adlift_int_log_timelines.

A total over a horizon is the difference of a running total at its two ends. A binary search finds
each end once for all signals, where SQL would sort a row for every moment, signal and horizon.
"""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from adlift.arrays import Flags, Floats, Integers
from adlift.logs.features import Statistic

# A moment sorts before the events of its own instant, and so never sees them.
ORDER = ["user_key", "instant", "signal"]
_ALL_TIME = (0, False)
_TYPES = {"count": pa.int32(), "age": pa.int64(), "value": pa.float64(), "last_value": pa.float64()}


def schema(statistics: Iterable[Statistic]) -> pa.Schema:
    figures = {each.column: _TYPES[each.figure] for each in statistics}
    return pa.schema({"user_key": pa.int64(), "moment": pa.int64(), **figures})


def measure(statistics: list[Statistic], rows: pa.Table) -> pa.Table:
    """`rows` are all those of some users, in ORDER."""
    timeline = _Timeline(rows, {(each.horizon, each.is_from_midnight) for each in statistics})
    columns = {
        "user_key": timeline.users[timeline.moments],
        "moment": timeline.instants[timeline.moments],
    }
    for signals in {each.signals for each in statistics}:
        events = _Events(timeline, signals)
        columns |= {each.column: events.of(each) for each in statistics if each.signals == signals}
    return pa.table(columns)


class _Timeline:
    def __init__(self, rows: pa.Table, horizons: set[tuple[int, bool]]) -> None:
        self.users, self.instants, self.signals, self.repeats, self.amounts = (
            rows[name].to_numpy() for name in ("user_key", "instant", "signal", "repeats", "amount")
        )
        self.moments = np.flatnonzero(self.signals == 0)
        opens_user = np.append(True, self.users[1:] != self.users[:-1])
        user = np.cumsum(opens_user) - 1
        # Complex numbers sort as pairs do.
        places = user + 1j * self.instants
        now = places[self.moments]
        midnight = now - 1j * self.amounts[self.moments]
        self.starts: dict[tuple[int, bool], Integers] = {
            (span, from_midnight): places.searchsorted(
                (midnight if from_midnight else now) - 1j * span
            )
            for span, from_midnight in horizons - {_ALL_TIME}
        }
        """For each horizon and moment, the first row within it."""
        self.starts[_ALL_TIME] = np.flatnonzero(opens_user)[user[self.moments]]


class _Events:
    """Those of some signals. An event's number counts from 1, so 0 stands for none."""

    def __init__(self, timeline: _Timeline, signals: tuple[int, ...]) -> None:
        is_own = np.isin(timeline.signals, signals)
        self._timeline, self._rows = timeline, np.flatnonzero(is_own)
        self._before = _running(is_own)
        self._last = self._before[timeline.moments]
        self._last_of_others = self._before[timeline.starts[_ALL_TIME]]

    def of(self, statistic: Statistic) -> pa.Array:
        timeline, last = self._timeline, self._last
        if statistic.figure == "age":
            last_at = np.append(0, timeline.instants[self._rows])[last]
            ages = timeline.instants[timeline.moments] - last_at
            return pa.array(ages, mask=last == self._last_of_others)
        if statistic.figure == "last_value":
            at_once = self._amounts.groupby([self._users, timeline.instants[self._rows]])
            sums = at_once.transform("sum", min_count=1)
            return pa.array(self._own(sums, last, np.nan), from_pandas=True)
        outside = self._before[timeline.starts[statistic.horizon, statistic.is_from_midnight]]
        if statistic.figure == "count":
            return pa.array(self._counts[last] - self._counts[outside])
        values = self._own(self._values, last, 0) - self._own(self._values, outside, 0)
        return pa.array(values.round(6))

    def _own(self, by_event: pd.Series, events: Integers, otherwise: float) -> Floats:
        found = np.append(otherwise, by_event)[events]
        own: Floats = np.where(events == self._last_of_others, otherwise, found)
        return own

    @cached_property
    def _counts(self) -> Integers:
        return _running(self._timeline.repeats[self._rows])

    @cached_property
    def _users(self) -> Integers:
        users: Integers = np.take(self._timeline.users, self._rows)
        return users

    @cached_property
    def _amounts(self) -> pd.Series:
        return pd.Series(self._timeline.amounts[self._rows])

    @cached_property
    def _values(self) -> pd.Series:
        """Run for each user apart, so that nobody's rounding depends on another's amounts."""
        return self._amounts.fillna(0).groupby(self._users).cumsum()


def _running(numbers: Integers | Flags) -> Integers:
    totals = np.zeros(len(numbers) + 1, int)
    np.cumsum(numbers, out=totals[1:])
    return totals
