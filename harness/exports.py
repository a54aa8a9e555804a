"""One small campaign, exported with the troubles that real systems give it.

A first banner causes one more purchase within six hours, for 15% of those who see it.
"""

import uuid
from collections.abc import Callable

import numpy as np
import pandas as pd

Logs = dict[str, pd.DataFrame]
DAY, ORIGIN = 86_400, pd.Timestamp("2026-06-01")
STUDY = {"kind": "uplift", "placement": "banner", "outcomes": ["purchase"]} | {
    "start": "2026-06-08",
    "end": "2026-06-28",
    "window_days": 7,
}


def clean(users: int = 9_000, seed: int = 0) -> Logs:
    rng = np.random.default_rng(seed)
    pace = rng.gamma(4, 0.25, users)

    def events(mean: float) -> pd.DataFrame:
        who = np.repeat(np.arange(users), rng.poisson(mean * pace))
        return pd.DataFrame({"user_id": who, "second": rng.integers(0, 38 * DAY, len(who))})

    views, bought = events(9), events(0.8)
    ads = views[views["second"].between(7 * DAY, 28 * DAY - 9) & (rng.random(len(views)) < 0.1)]
    ads = ads.assign(second=ads["second"] + 1, placement="banner", cost=0.5)
    first = ads.groupby("user_id", as_index=False)["second"].min()
    caused = first[rng.random(len(first)) < 0.15]
    delay = rng.integers(60, DAY // 4, len(caused))
    bought = pd.concat([bought, caused.assign(second=caused["second"] + delay)], ignore_index=True)
    bought = bought.assign(outcome="purchase", value=10.0 * rng.integers(3, 10, len(bought)))
    bought["event_id"] = "T" + bought.index.astype(str)
    return {
        name: log.assign(event_at=ORIGIN + pd.to_timedelta(log.pop("second"), unit="s"))
        for name, log in {"activity": views, "impressions": ads, "outcomes": bought}.items()
    }


def refunds(logs: Logs) -> Logs:
    """Three orders in ten are refunded two days later, under the order's id."""
    back = logs["outcomes"].sample(frac=0.3, random_state=0)
    back = back.assign(value=-back["value"], event_at=back["event_at"] + pd.Timedelta(days=2))
    return logs | {"outcomes": pd.concat([logs["outcomes"], back])}


def refunds_with_own_ids(logs: Logs) -> Logs:
    orders = refunds(logs)["outcomes"]
    own_ids = orders["event_id"].mask(orders["value"] < 0, "R" + orders["event_id"])
    return logs | {"outcomes": orders.assign(event_id=own_ids)}


def order_lines(logs: Logs) -> Logs:
    """A row for each item of an order, two of them at one price."""
    orders = logs["outcomes"]
    lines = (orders.assign(value=orders["value"] * tenths / 10) for tenths in (6, 2, 2))
    return logs | {"outcomes": pd.concat(lines)}


def order_lines_without_ids(logs: Logs) -> Logs:
    orders = logs["outcomes"].drop(columns="event_id")
    lines = (orders.assign(value=orders["value"] * tenths / 10) for tenths in (6, 3, 1))
    return logs | {"outcomes": pd.concat(lines)}


def uuid_case(logs: Logs) -> Logs:
    """One app writes its UUIDs in capitals."""
    spelled = _with_ids(logs, lambda log: log["user_id"].map(_uuid))
    ids, is_app = spelled["outcomes"]["user_id"], logs["outcomes"]["user_id"] % 5 < 2
    return spelled | {
        "outcomes": logs["outcomes"].assign(user_id=ids.mask(is_app, ids.str.upper()))
    }


def login(logs: Logs) -> Logs:
    """Four users in ten get a new id just before their first purchase."""
    orders = logs["outcomes"].query("user_id % 5 < 2")
    logs_in = orders.groupby("user_id")["event_at"].min() - pd.Timedelta(seconds=20)

    def id_at_the_time(log: pd.DataFrame) -> pd.Series:
        number = log["user_id"].astype(str)
        is_member = log["event_at"] >= log["user_id"].map(logs_in)
        return ("cookie-" + number).mask(is_member, "member-" + number)

    numbers = logs_in.index.astype(str)
    identities = pd.DataFrame({"user_id": "cookie-" + numbers, "person_id": "member-" + numbers})
    return _with_ids(logs, id_at_the_time) | {"identities": identities}


def _uuid(user: int) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, str(user)))


def _with_ids(logs: Logs, ids: Callable[[pd.DataFrame], pd.Series]) -> Logs:
    return {name: log.assign(user_id=ids(log)) for name, log in logs.items()}
