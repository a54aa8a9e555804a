"""The limits on a control's weight and reweighting, where every chance has a known hazard."""

import duckdb
import numpy as np
import pandas as pd
import pytest

from tests.logs import WORK, save_logs

HAZARD, EXPOSED = 0.2, 400
PAGES = {"brief": 5, "lucky": 30, "bot": 200}
STUDY = {
    "name": "banner",
    "kind": "uplift",
    "placement": "banner",
    "outcomes": ["purchase"],
    "start": "2026-03-01",
    "end": "2026-03-01",
    "window_days": 1,
}


def logs():
    """Controls buy after their last page. The exposed see one page and its banner, and half buy."""
    opens = pd.Timestamp("2026-03-01 08:00")
    activity = pd.DataFrame(
        {"user_id": user, "event_at": opens + pd.Timedelta(seconds=61 * page)}
        for user, pages in (PAGES | {f"exposed {n}": 1 for n in range(2 * EXPOSED)}).items()
        for page in range(pages)
    )
    last_pages = activity.drop_duplicates("user_id", keep="last")
    bought_at = last_pages.event_at + pd.Timedelta(seconds=40)
    return {
        "activity": activity,
        "impressions": last_pages[~last_pages.user_id.isin(PAGES)].assign(placement="banner"),
        "outcomes": last_pages.assign(event_at=bought_at, outcome="purchase")[:-EXPOSED],
    }


@pytest.fixture(scope="module")
def controls(project):
    variables = save_logs(project, logs()) | {
        "adlift_studies": [STUDY],
        "adlift_complete_through": "2026-03-05",
        "adlift_thresholds": {"dominant_id": {"warn": None}},
    }
    project.dbt(
        "run", "--select", "+adlift_int_propensities", "+adlift_int_measures", variables=variables
    )
    with duckdb.connect(project.database) as connection:
        connection.execute(f"""
            update {WORK}_int_propensities
            set propensity = {HAZARD}, weight = {HAZARD / (1 - HAZARD)}, target_weight = 0
        """)
    models = ["log_unreachable", "log_reweighted", "weighted_units"]
    project.dbt("run", "--select", *(f"adlift_int_{name}" for name in models), variables=variables)
    return project.query(f"""
        select user_id, weight::double as weight, adjusted
        from {WORK}_int_log_sample
        join {WORK}_stg_log_ids using (user_key)
        join {WORK}_int_weighted_units using (unit_id, is_exposed)
        left join (from {WORK}_int_log_reweighted where measure = 1) using (unit_id)
        where not is_exposed
        order by moment desc
    """).set_index("user_id")


def factors(user):
    return pd.Series([(1 - HAZARD) ** -later for later in range(PAGES[user])])


def test_a_small_factor_is_kept(controls):
    assert list(controls.adjusted["brief"]) == pytest.approx(list(factors("brief")))


def test_factors_stop_at_three_times_the_root_of_the_exposed_converters(controls):
    scaled = factors("lucky") * 3 * EXPOSED**0.5 / factors("lucky").max()
    assert list(controls.adjusted["lucky"]) == pytest.approx(list(scaled))


def test_only_a_user_who_escapes_impossible_odds_loses_their_weight(controls):
    assert controls.weight.groupby("user_id").sum().to_dict() == pytest.approx(
        {"brief": 1.25, "lucky": 7.5, "bot": 0}
    )
    assert controls.adjusted["bot"].isna().all()


def test_a_gap_in_past_spend_that_the_weights_leave_withholds_the_value(fresh_project):
    """The mail goes to big spenders, who buy no more often. Every chance is given one weight."""
    rng, users = np.random.default_rng(0), np.arange(1_500)
    who = rng.choice(users, 12_000)
    seconds = pd.to_timedelta(rng.integers(0, 40 * 86_400, len(who)), "s")
    orders = pd.DataFrame({"user_id": who, "event_at": pd.Timestamp("2026-02-01") + seconds})
    orders = orders.assign(outcome="purchase", value=np.where(who % 2, 90.0, 30.0))
    mailed = users[rng.random(len(users)) < np.where(users % 2, 0.6, 0.3)]
    mails = pd.DataFrame({"user_id": mailed, "event_at": pd.Timestamp("2026-03-01 09:30")})
    tables = {
        "activity": orders,
        "outcomes": orders,
        "impressions": mails.assign(placement="banner"),
    }
    variables = save_logs(fresh_project, tables) | {"adlift_studies": [STUDY | {"window_days": 7}]}
    fresh_project.dbt("run", "--select", "+adlift_int_propensities", variables=variables)
    with duckdb.connect(fresh_project.database) as connection:
        connection.execute(f"update {WORK}_int_propensities set propensity = 0.5, weight = 1")
    fresh_project.dbt("run", "--exclude", "+adlift_int_propensities", variables=variables)
    priors = fresh_project.table("checks", check_name="prior_outcome").set_index("metric")
    assert priors.status.to_dict() == {"converters": "pass", "conversions": "pass", "value": "fail"}
    assert 'already had more "purchase"' in priors.message["value"]
    assert pd.isna(fresh_project.row("lift", metric="value").amplifier)
