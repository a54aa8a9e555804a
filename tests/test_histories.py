"""Users' pasts, against a plain filter of each moment's events."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from adlift.logs import histories
from adlift.logs.features import Statistic
from adlift.warehouse import interface

STATISTICS = [
    Statistic(name, "", signals, figure, horizon)
    for name, signals in {"activity": (1, 2), "outcome": (3,), "unseen": (4,)}.items()
    for figure, horizons in {"count": (0, 1, 7), "value": (0, 7), "age": (0,)}.items()
    for horizon in horizons
]
STATISTICS += [
    Statistic("outcome", "", (3,), "last_value"),
    Statistic("activity", "", (1, 2), "count", 7, is_from_midnight=True),
]
DAY = 5


def timeline(seed):
    """Few instants, so that events meet each other, the moments and the horizons' ends."""
    rng, size = np.random.default_rng(seed), 250
    rows = pd.DataFrame(
        {
            "user_key": rng.integers(0, 12, size) * 2**59,
            "instant": rng.integers(0, 25, size) + 1_800_000_000 * 10**6,
            "signal": rng.integers(0, 4, size),
            "repeats": rng.integers(1, 4, size),
            "amount": np.where(rng.random(size) < 0.3, np.nan, rng.integers(-9, 99, size) / 4),
        }
    )
    rows.loc[rows.user_key == 0, "amount"] = 2.0**80
    rows.loc[rows.signal == 0, "amount"] = rows.instant % DAY
    is_twin = (rows.signal == 0) & rows.duplicated(["user_key", "instant", "signal"])
    return rows[~is_twin].sort_values(histories.ORDER)


def expected(rows, user, moment, statistic):
    past = rows[
        (rows.user_key == user) & (rows.instant < moment) & rows.signal.isin(statistic.signals)
    ]
    origin = moment // DAY * DAY if statistic.is_from_midnight else moment
    within = past[past.instant >= origin - statistic.horizon] if statistic.horizon else past
    return {
        "count": within.repeats.sum(),
        "value": within.amount.sum(),
        "age": moment - past.instant.max(),
        "last_value": past.amount[past.instant == past.instant.max()].sum(min_count=1),
    }[statistic.figure]


@pytest.mark.parametrize("seed", range(2))
def test_each_figure_is_of_the_users_own_events_before_the_moment(seed, monkeypatch):
    monkeypatch.setattr(interface, "GROUP_BATCH_ROWS", 60)
    rows = timeline(seed)
    batches = [*interface.whole_groups(pa.table(rows).to_batches(9), "user_key")]
    found = pa.concat_tables(histories.measure(STATISTICS, each) for each in batches).to_pandas()
    assert len(batches) > 2
    assert len(found) == (rows.signal == 0).sum()
    for each in STATISTICS:
        wanted = [
            expected(rows, *key, each) for key in zip(found.user_key, found.moment, strict=True)
        ]
        np.testing.assert_array_equal(found[each.column], wanted, each.column)
