"""The limits on a control's weight and reweighting, where every chance has a known hazard."""

import duckdb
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
    """Everyone buys after their last page. The exposed see one page, and the banner on it."""
    opens = pd.Timestamp("2026-03-01 08:00")
    activity = pd.DataFrame(
        {"user_id": user, "event_at": opens + pd.Timedelta(seconds=61 * page)}
        for user, pages in (PAGES | {f"exposed {n}": 1 for n in range(EXPOSED)}).items()
        for page in range(pages)
    )
    last_pages = activity.drop_duplicates("user_id", keep="last")
    bought_at = last_pages.event_at + pd.Timedelta(seconds=40)
    return {
        "activity": activity,
        "impressions": last_pages[~last_pages.user_id.isin(PAGES)].assign(placement="banner"),
        "outcomes": last_pages.assign(event_at=bought_at, outcome="purchase"),
    }


@pytest.fixture(scope="module")
def controls(project):
    variables = save_logs(project, logs()) | {
        "adlift_studies": [STUDY],
        "adlift_complete_through": "2026-03-05",
        "adlift_thresholds": {"dominant_id": {"warn": None}},
    }
    project.dbt("run", "--select", "+adlift_int_units", "+adlift_int_measures", variables=variables)
    with duckdb.connect(project.database) as connection:
        connection.execute(f"""
            create table {WORK}_int_propensities as
            select *, {HAZARD} as propensity, {HAZARD / (1 - HAZARD)} as weight, 0 as target_weight
            from {WORK}_int_units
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
