"""Three apps with the free-rider shares of Gu et al. Every user is in one of groups A to E."""

import numpy as np
import pandas as pd
from scipy.special import expit

from adlift.arrays import Floats
from adlift.simulation.users import FEATURES, draw_users, drivers_of
from adlift.simulation.world import Json, World, ratio, table_study

FREE_RIDER_SHARES = {"app_1": 0.184, "app_2": 0.093, "app_3": 0.194}


def build(count: int, seed: int) -> World:
    rng = np.random.default_rng([seed, 2])
    users = draw_users(rng, count)
    targeting, shared, own = drivers_of(users)
    app = np.array(list(FREE_RIDER_SHARES))[rng.integers(0, len(FREE_RIDER_SHARES), count)]
    exposed = rng.random(count) < expit(targeting - 1)

    always = 0.02 * expit(shared)
    click_only = 0.20 * expit(own - 0.5)
    persuaded = 0.10 * expit(shared + 1.5 * (users.age < 35).to_numpy() - 1)
    free_rider = expit(1.5 * shared - 1)
    truth = {}
    for name, share in FREE_RIDER_SHARES.items():
        seen = exposed & (app == name)
        if seen.any():
            scale = share / (1 - share) * persuaded[seen].sum() / free_rider[seen].sum()
            free_rider[app == name] *= scale
        truth[name] = _truth(persuaded[seen], free_rider[seen])

    edges = np.cumsum([always, click_only, persuaded, free_rider], axis=0)
    group = np.array(list("BCDEA"))[(rng.random(count) > edges).sum(axis=0)]
    users.insert(0, "user_id", np.arange(count))
    users = users.assign(
        app=app,
        exposed=exposed,
        clicked=exposed & np.isin(group, ["C", "D", "E"]),
        converted=np.isin(group, ["B", "E"]) | (exposed & (group == "D")),
    )
    true_scores = pd.DataFrame(
        {"user_id": users.user_id, "tcvr": persuaded, "baseline": always + free_rider}
    )
    study = table_study("clicks", FEATURES, click="clicked", item="app")
    return World([{"users": users, "true_scores": true_scores}], truth, [study])


def _truth(persuaded: Floats, free_rider: Floats) -> Json:
    converted = persuaded.sum() + free_rider.sum()
    return {
        "cvr": ratio(converted, len(persuaded)),
        "tcvr": ratio(persuaded.sum(), len(persuaded)),
        "free_rider_share": ratio(free_rider.sum(), converted),
    }
