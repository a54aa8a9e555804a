"""Inputs of many shapes. Each writes its files to a folder, and returns the vars of its run."""

from collections.abc import Callable
from pathlib import Path

import duckdb

from adlift.simulation import write
from harness.project import Variables

Shape = Callable[[Path], Variables]
SEED = 23
LOGS = ("adlift_activity", "adlift_impressions", "adlift_outcomes")


def world(name: str, /, users: int | None = None, seed: int = SEED, **settings: object) -> Shape:
    return with_settings(lambda folder: write(name, folder, users, seed).variables, **settings)


def with_settings(shape: Shape, **settings: object) -> Shape:
    def variables(folder: Path) -> Variables:
        given = shape(folder)
        return given | {"adlift_studies": [each | settings for each in given["adlift_studies"]]}

    return variables


def rewritten(shape: Shape, file: str = "rewritten.parquet", **queries: str) -> Shape:
    """Another shape, with `table` or some logs passed through a query on `given`."""

    def variables(folder: Path) -> Variables:
        given = shape(folder)
        for name, query in queries.items():
            holder = given["adlift_studies"][0] if name == "table" else given
            path = folder / f"{name}_{file}"
            duckdb.execute(
                f"copy (with given as (from '{holder[name]['path']}') {query}) to '{path}'"
            )
            holder[name] = {"path": str(path)}
        return given

    return variables


def many_studies(folder: Path) -> Variables:
    each = [world("no_effect", 5_000, n, name=str(n))(folder / str(n)) for n in range(100)]
    return {"adlift_studies": [given["adlift_studies"][0] for given in each]}


def scoring(shape: Shape) -> Shape:
    """A table study that scores its own table as a list of new users."""

    def variables(folder: Path) -> Variables:
        given = shape(folder)
        return {"adlift_studies": [it | {"score": it["table"]} for it in given["adlift_studies"]]}

    return variables


def first_exposures(shape: Shape, placements: list[str], **settings: object) -> Shape:
    """A portfolio's placements as a study each."""

    def variables(folder: Path) -> Variables:
        given = shape(folder)
        study = given["adlift_studies"][0] | {"kind": "uplift"} | settings
        studies = [study | {"name": each, "placement": each} for each in placements]
        return given | {"adlift_studies": studies}

    return variables


def outcomes(count: int) -> Shape:
    """A small store whose purchases are of nine sorts."""
    sorts = "select * replace ('sort_' || hash(hash(user_id, event_at)) % 9 as outcome) from given"
    logs = rewritten(world("store", 10_000), adlift_outcomes=sorts)
    return first_exposures(logs, ["weekly_mail"], outcomes=[f"sort_{n}" for n in range(count)])


def placements(parts: int) -> Shape:
    """The store, with each placement's impressions dealt among so many."""
    part = f"placement || '_' || hash(hash(user_id, event_at)) % {parts}"
    dealt = f"select * replace ({part} as placement) from given"
    return rewritten(world("store"), adlift_impressions=dealt)


def with_history(shape: Shape, copies: int) -> Shape:
    """The weeks before the study, repeated ever further back."""
    earlier = f"""
        from given union all
        select given.* replace (event_at - to_days(28 * copy::int) as event_at)
        from given, range(1, {copies + 1}) as copies (copy)
        where event_at < (select min(event_at) from given) + interval 28 days
    """
    return rewritten(shape, **dict.fromkeys(LOGS, earlier))


def enlarged(shape: Shape, copies: int) -> Shape:
    """The same logs, repeated under new ids."""
    repeated = f"""
        select * exclude (copy) replace (user_id * {copies} + copy as user_id)
        from given, range({copies}) as copies (copy)
    """
    return rewritten(shape, **dict.fromkeys([*LOGS, "adlift_users"], repeated))


def with_a_bot(shape: Shape, events: int) -> Shape:
    """It never stops browsing and buying."""

    def with_rows(columns: str, count: int) -> str:
        return f"""
            from given union all by name
            select -1 as user_id, {columns},
                timestamp '2026-02-15' + to_seconds(i * 41 * 86400 / {count}) as event_at
            from range({count}) as events (i)
        """

    logs = rewritten(
        shape,
        adlift_activity=with_rows("'news' as category", events),
        adlift_outcomes=with_rows("'purchase' as outcome, 1 as value", events // 10),
    )
    # Left to the default, the bot would be dropped as a placeholder and cost nothing.
    return lambda folder: logs(folder) | {"adlift_thresholds": {"dominant_id": {"warn": 1}}}


STORE = ["retargeting", "weekly_mail", "basket_mail", "coupon", "run_of_site"]
NOISE = ", ".join(f"cast(hash(user_id, {k}) % 100 as integer) as noise_{k}" for k in range(480))
SPEND = "page_views + 50 * converted::int + hash(user_id) % 1000 / 50 + 1"
HALF = "select * replace (exposed or hash(user_id) % 9 < 4 as exposed) from given"
HELD_OUT = """
    select * replace (exposed and not held_out as exposed)
    from (select *, hash(user_id) % 10 = 0 as held_out from given)
"""
SHAPES: dict[str, Shape] = {
    "no studies": lambda folder: {"adlift_studies": []},
    "5,000 users": world("no_effect", 5_000),
    "100 studies of 5,000 users": many_studies,
    "500 features, 200,000 users": rewritten(
        world("no_effect", 200_000, features="*"), table=f"select *, {NOISE} from given"
    ),
    "a dense numeric outcome, 10 million users": rewritten(
        world("no_effect", 10_000_000, outcomes="spend"),
        table=f"select *, {SPEND} as spend from given",
    ),
    "half exposed, 10 million users": rewritten(world("no_effect_rare", 10_000_000), table=HALF),
    "CSV, 2.8 million users": rewritten(
        world("auto_synergy", 2_800_000), "users.csv", table="from given"
    ),
    "user scores, 2.8 million users": world("auto_synergy", 2_800_000, user_scores=True),
    "`score`, 280,000 users": scoring(world("auto_synergy", 280_000)),
    "`score`, 2.8 million users": scoring(world("auto_synergy", 2_800_000)),
    "a holdout, 2.8 million users": rewritten(
        world("auto_synergy", 2_800_000, holdout="held_out", holdout_share=0.1), table=HELD_OUT
    ),
    "18.7 million users": world("internet_provider", 18_700_000),
    "187 million users": world("internet_provider", 187_000_000),
    "the store as five uplift studies": first_exposures(world("store"), STORE),
    "the store as a portfolio": world("store"),
    "the store with a holdout": world("store_smart_bidding"),
    "the store with 40 placements": placements(8),
    "the store after a year of history": with_history(world("store"), 13),
    "the store, ten times": enlarged(world("store"), 10),
    "the store, 100 million activity rows": enlarged(world("store"), 24),
    "ad_log's three studies": world("ad_log"),
    "ad_log, ten times": enlarged(world("ad_log"), 10),
    "ad_log with a bot": with_a_bot(world("ad_log"), 1_000_000),
    "a small log, one outcome": outcomes(1),
    "a small log, nine outcomes": outcomes(9),
}
