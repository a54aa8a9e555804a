"""Small studies of every sort, for one run on each engine."""

import numpy as np
import pandas as pd

from adlift.simulation import simulate, write
from tests.tables import base_table, study

# Each would change its meaning in a Spark literal or name, unless escaped.
ODD_NAME = "it's \\n ${env:HOME} `50%`"
SUPPLIED = ["treated", "population", "overlap", ODD_NAME, "typed"]
HOPELESS = ["repeated_ids", "no_controls", "no_rows", "no_placement", "too_early"]


def customers():
    size, rng = 3000, np.random.default_rng(0)
    age = rng.normal(size=size)
    score = 1 / (1 + np.exp(0.5 - 0.6 * age))
    exposed = rng.random(size) < score
    converted = rng.random(size) < 0.15 + 0.1 * exposed + 0.1 * (age > 0)
    visits = rng.poisson(3, size)
    joined = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(0, 300, size), "D")
    return pd.DataFrame(
        {
            "user_id": np.arange(size) + 123_456_789.0,
            "exposed": exposed,
            "group": np.where(exposed, rng.choice([ODD_NAME, "other"], size), "none\\"),
            "converted": converted,
            "spend": converted * rng.lognormal(size=size),
            "score": score,
            "age": np.where(rng.random(size) < 0.05, np.nan, age),
            "visits": visits,
            "segment": rng.choice(np.array(["a", "b", ODD_NAME, None]), size),
            ODD_NAME: rng.random(size),
            "price": [f"${1000.5 * count:,.2f}" for count in visits],
            "member": rng.choice(["yes", " No", "n/a"], size),
            "joined": joined.date,
            "joined_text": joined.strftime("%d %b %Y"),
        }
    )


def table_studies(project):
    table = project.save("customers", customers())
    supplied = {
        "propensity": "score",
        "outcomes": ["converted", "spend"],
        "features": ["age", "visits", "segment"],
        "learner": "logistic",
    }
    repeated = base_table().assign(user_id=lambda rows: rows.user_id // 2 + 123_456_789.0)
    clicks = simulate("clicks", 6000)
    return [
        study("treated", table, **supplied, segments=["segment"], spend=100),
        study("population", table, **supplied, estimand="population", user_id=None),
        study("overlap", table, **supplied, estimand="overlap", eligible="visits > 1"),
        study(
            ODD_NAME,
            table,
            exposure="group",
            exposed=[ODD_NAME, "other"],
            control="none\\",
            propensity="score",
            features=[ODD_NAME],
        ),
        study("typed", table, propensity="score", features=["price", "member", "joined*"]),
        study("fitted", project.save("base", base_table()), user_scores=True),
        study(
            "held",
            table,
            holdout="not exposed and visits > 3",
            features=[],
            outcomes="spend",
            revenue="spend",
            spend=10,
        ),
        study(
            "scored",
            project.save("base", base_table()),
            score=project.save("new", base_table()[::500]),
        ),
        study("repeated_ids", project.save("repeated", repeated)),
        study("no_controls", table, eligible="exposed"),
        study("no_rows", table | {"where": "false"}),
        clicks.studies[0]
        | {"name": "clicks", "table": project.save("clicks", clicks.tables["users"])},
    ]


def variables(project):
    """The outcomes have their times as text, and the mail arrives off the logged pages."""
    logs = write("ad_log", project.folder / "logs_in", 3000).variables
    outcomes = pd.read_parquet(logs["adlift_outcomes"]["path"])
    outcomes["event_at"] = outcomes.event_at.dt.strftime("%d/%m/%Y %I:%M:%S %p")
    impressions = pd.read_parquet(logs["adlift_impressions"]["path"])
    visitors = pd.read_parquet(logs["adlift_activity"]["path"]).user_id.drop_duplicates()
    mail = {
        "user_id": visitors[visitors % 5 > 0][::3],
        "placement": "mail",
        "event_at": pd.Timestamp("2026-03-10 09:30"),
    }
    impressions = pd.concat([impressions, pd.DataFrame(mail)]).astype(
        {"event_at": "datetime64[us]"}
    )
    uplift = logs["adlift_studies"][0]
    return logs | {
        "adlift_outcomes": project.save("outcomes", outcomes),
        "adlift_impressions": project.save("impressions", impressions),
        "adlift_timezone": "America/New_York",
        "adlift_export": {
            "path": str(project.folder / "export"),
            "user_scores": True,
            "attribution": True,
        },
        "adlift_studies": [
            *table_studies(project),
            *logs["adlift_studies"],
            uplift | {"name": "mail", "placement": "mail"},
            uplift
            | {
                "name": "portfolio",
                "kind": "portfolio",
                "placement": ["ban*", "mail"],
                "holdout": {"mail": "user_id % 5 = 0"},
                "learner": "logistic",
            },
            uplift | {"name": "no_placement", "placement": "baner"},
            uplift | {"name": "too_early", "window_days": 90},
        ],
    }
