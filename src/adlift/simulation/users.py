"""The population behind the campaigns and the click world."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from adlift.arrays import Floats

VISITS = [f"visits_{number}" for number in range(15)]
FEATURES = ["page_views", "intent", "age", "mobile", "region", *VISITS]
REGIONS = [f"r{number}" for number in range(12)]


class Drivers(NamedTuple):
    """Log odds of targeting, the part of conversion that follows it, and the part that does not."""

    targeting: Floats
    shared: Floats
    own: Floats


def draw_users(rng: np.random.Generator, count: int) -> pd.DataFrame:
    activity, intent = rng.standard_normal((2, count))
    columns = {
        "page_views": np.exp(1.5 + 1.2 * activity).astype("int32"),
        "intent": np.exp(intent),
        "age": rng.integers(18, 80, count, dtype="int32"),
        "mobile": rng.random(count) < 0.55,
        "region": pd.Categorical.from_codes(rng.integers(0, len(REGIONS), count), REGIONS),
    }
    for name in VISITS:
        rate = np.exp(-1 + 0.4 * activity + 0.7 * rng.standard_normal(count))
        columns[name] = rng.poisson(rate).astype("int32")
    return pd.DataFrame(columns)


def drivers_of(users: pd.DataFrame) -> Drivers:
    busy = np.log1p(users.page_views) - 1.7
    keen = np.tanh(np.log(users.intent))
    young = users.age < 35
    region = np.sin(2.4 * users.region.cat.codes)
    browse = np.log1p(users.visits_0)
    targeting = 0.7 * busy + 0.5 * keen + 0.4 * young * users.mobile + 0.3 * region + 0.2 * browse
    shared = 0.55 * busy + 0.5 * keen + 0.3 * young + 0.2 * region + 0.15 * browse
    own = 0.3 * np.log1p(users.visits_1)
    return Drivers(targeting.to_numpy(), shared.to_numpy(), own.to_numpy())
