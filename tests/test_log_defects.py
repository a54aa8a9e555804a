"""A defect is corrected where its cause is clear, and else withholds what it could move."""

import numpy as np
import pandas as pd
import pytest

from tests.logs import alarms, build_cohorts, of_study, save_logs

USERS, DAY = 2_500, pd.Timedelta(days=1)
FIRST = pd.Timestamp("2026-05-11")
STUDY = {"kind": "uplift", "start": "2026-06-08", "end": "2026-06-21", "window_days": 7}
RNG = np.random.default_rng(0)


def events(per_user):
    count = per_user * USERS
    seconds = pd.to_timedelta(RNG.integers(0, 49 * 86_400, count), "s")
    return pd.DataFrame({"user_id": RNG.integers(1, USERS, count), "event_at": FIRST + seconds})


def some(rows, share):
    return np.random.default_rng(1).random(len(rows)) < share


VIEWS, ORDERS = events(12), events(4).assign(value=RNG.integers(5, 90, 4 * USERS) * 1.0)
ADS = VIEWS[some(VIEWS, 0.12) & (VIEWS.event_at >= STUDY["start"])].assign(cost=0.5)
AGE = (ORDERS.event_at.max().ceil("D") - ORDERS.event_at) / DAY
OUTCOMES = {
    "clean": ORDERS,
    "delivered twice": pd.concat([ORDERS, ORDERS]),
    "a week twice": pd.concat([ORDERS, ORDERS[AGE.between(7, 14)]]),
    "a few twice": pd.concat([ORDERS, ORDERS[some(ORDERS, 0.002)]]),
    "many twice": pd.concat([ORDERS, ORDERS[some(ORDERS, 0.2)]]),
    "a day missing": ORDERS[~AGE.between(14, 15)],
    "an early day missing": ORDERS[~AGE.between(40, 41)],
    "values missing": ORDERS.assign(value=ORDERS.value.mask(some(ORDERS, 0.3))),
    "ends early": ORDERS[AGE > 10],
    "still filling": ORDERS[(AGE > 3) | some(ORDERS, AGE.to_numpy() / 5)],
    "placeholder": ORDERS.assign(user_id=ORDERS.user_id.mask(some(ORDERS, 0.3), 0)),
}
PLACEMENTS = {
    "banner": ADS,
    "ads delivered twice": pd.concat([ADS, ADS]),
    "costs missing": ADS.assign(cost=ADS.cost.mask(RNG.random(len(ADS)) < 0.5)),
}
FIGURES = ["exposed_users", "exposed_rate", "spend"]


def stacked(logs, column):
    return pd.concat(rows.assign(**{column: name}) for name, rows in logs.items())


@pytest.fixture(scope="module")
def lift(project):
    tables = {
        "activity": VIEWS,
        "impressions": stacked(PLACEMENTS, "placement"),
        "outcomes": stacked(OUTCOMES, "outcome"),
    }
    common = STUDY | {"placement": "banner", "outcomes": "clean", "learner": "logistic"}
    studies = [common | {"name": name, "outcomes": name} for name in OUTCOMES]
    studies += [common | {"name": name, "placement": name} for name in list(PLACEMENTS)[1:]]
    project.run(studies, **save_logs(project, tables))
    return project.table("lift").set_index(["study", "metric"]).sort_index()


def raised(project, study):
    """Every study warns of the placeholder."""
    return {check for check, _ in alarms(project, study)} - {"dominant_id"}


@pytest.mark.parametrize("study", ["delivered twice", "a week twice", "ads delivered twice"])
def test_a_file_delivered_twice_counts_once(project, lift, study):
    pd.testing.assert_frame_equal(lift.loc[study, FIGURES], lift.loc["clean", FIGURES])
    assert raised(project, study) == set()


@pytest.mark.parametrize("study", ["clean", "a few twice", "an early day missing"])
def test_what_cannot_matter_raises_nothing(project, lift, study):
    assert raised(project, study) == set()
    assert lift.loc[study].incremental.notna().all()


@pytest.mark.parametrize(
    ("study", "metrics", "words"),
    [
        ("many twice", ["conversions", "value"], "map an event_id"),
        ("a day missing", ["conversions", "converters", "value"], "such as 2026-06-14"),
        ("values missing", ["value"], "their total is too low"),
    ],
)
def test_a_defect_withholds_the_metrics_that_it_could_move(lift, study, metrics, words):
    withheld = lift.loc[study].query("verdict == 'fail'")
    assert list(withheld.index) == metrics
    assert withheld.reason.str.contains(words).all()


@pytest.mark.parametrize(
    ("study", "columns", "words"),
    [
        ("costs missing", ["spend"], "so spend is withheld"),
        ("placeholder", ["incremental", "incremental_low"], "no user id or a placeholder"),
    ],
)
def test_a_defect_of_the_totals_leaves_the_lift(lift, study, columns, words):
    rows = lift.loc[study]
    assert rows[[*columns, "cost_per_incremental", "incremental_roas"]].isna().all(axis=None)
    assert rows.amplifier.notna().all()
    assert rows.reason.str.contains(words).all()


@pytest.mark.parametrize(("study", "last_day"), [("ends early", 11), ("still filling", 18)])
def test_an_outcome_that_ends_early_shortens_the_study(lift, study, last_day):
    assert set(lift.loc[study].last_day.dt.day) == {last_day}


def test_the_reason_is_the_problem_that_matters_most(lift):
    reason = lift.reason["ends early", "value"]
    assert "are left out" in reason
    assert "adlift_outcomes is complete only through 2026-06-18" in reason


def test_impressions_that_break_off_shorten_a_study_unless_it_ends_with_them(fresh_project):
    ads = ADS[ADS.event_at < "2026-06-19"].assign(placement="banner")
    tables = {"activity": VIEWS, "impressions": ads, "outcomes": ORDERS.assign(outcome="order")}
    common = STUDY | {"placement": "banner", "outcomes": "order"}
    studies = [common | {"name": "cut"}, common | {"name": "ended", "end": "2026-06-18"}]
    build_cohorts(fresh_project, save_logs(fresh_project, tables) | {"adlift_studies": studies})
    last_days = [
        of_study(fresh_project, "log_cohorts", s).last_day[0].day for s in ("cut", "ended")
    ]
    assert last_days == [11, 18]
    assert "later impressions" in alarms(fresh_project, "cut")["exposed_left_out", ""].message


@pytest.mark.parametrize(
    ("later_sends", "keys", "is_believed"),
    [(9, {}, True), (0, {}, False), (0, {"complete": True}, True)],
)
def test_a_list_is_believed_unless_it_was_drawn_from_the_logs(
    fresh_project, later_sends, keys, is_believed
):
    """Purchases are the only activity, and few buy. Weekly mails reach nearly all in the end."""
    project = fresh_project
    rng, orders = np.random.default_rng(0), ORDERS[:600].assign(outcome="order")
    mails = pd.concat(
        pd.DataFrame({"user_id": np.flatnonzero(rng.random(USERS) < 0.4)}).assign(
            event_at=pd.Timestamp("2026-06-08 09:30") + 7 * week * DAY, placement="mail"
        )
        for week in range(1 + later_sends)
    )
    users = pd.concat([mails, orders])[["user_id"]].drop_duplicates()
    if later_sends:
        users = pd.DataFrame({"user_id": range(USERS)})
    tables = {"users": users, "impressions": mails, "outcomes": orders}
    variables = save_logs(project, tables)
    variables["adlift_users"] |= keys
    study = STUDY | {"name": "mail", "placement": "mail", "outcomes": "order", "end": "2026-06-08"}
    build_cohorts(project, variables | {"adlift_studies": [study]})
    lost = alarms(project, "mail").get(("exposed_lost", ""))
    assert (lost is None) == is_believed
    if lost:
        assert "drawn from the logs" in lost.message and "complete: true" in lost.message
