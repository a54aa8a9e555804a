"""One small written-out log, with a user on each side of every boundary."""

import pandas as pd
import pytest

from tests.logs import alarms, build_cohorts, chances, of_study, problem, save_logs

ZONE = "America/New_York"
# user | log | time | name | cost or value | clicked. Windows last two days.
# The banner comes a second after its page, and so does every chance on a page.
EVENTS = """
edges     | activity    | 03-02 11:59:59 | news
edges     | impressions | 03-02 12:00:00 | banner | 1
edges     | outcomes    | 03-02 11:59:59 | purchase | 1
edges     | outcomes    | 03-02 12:00:00 | purchase | 10
edges     | outcomes    | 03-04 11:59:59 | purchase | 100
edges     | outcomes    | 03-04 12:00:00 | purchase | 1000
edges     | outcomes    | 03-04 12:00:01 | purchase | 10000
edges     | impressions | 03-03 12:00:00 | banner | 2 | yes
edges     | impressions | 03-04 11:59:59 | banner | 4
edges     | impressions | 03-04 12:00:00 | banner | 1000
opener    | activity    | 03-01 15:00:00 | news
opener    | impressions | 03-01 15:00:01 | banner | 0
clicker   | activity    | 03-02 12:00:00 | news
clicker   | impressions | 03-02 12:00:01 | banner | 0 | yes
clicker   | outcomes    | 03-02 13:00:00 | purchase | 5
second    | activity    | 03-02 11:59:50 | news
second    | activity    | 03-02 11:59:58 | autos
second    | impressions | 03-02 11:59:59 | banner | 0
off_site  | activity    | 03-01 09:00:00 | news
off_site  | activity    | 03-02 15:00:00 | news
off_site  | impressions | 03-02 11:40:00 | banner | 0
before    | activity    | 02-28 23:59:58 | news
before    | impressions | 02-28 23:59:59 | banner | 1000
before    | activity    | 03-02 12:00:00 | news
at_start  | activity    | 02-28 23:59:59 | news
at_start  | impressions | 03-01 00:00:00 | banner | 0
at_end    | activity    | 03-10 23:59:58 | news
at_end    | impressions | 03-10 23:59:59 | banner | 0
after     | activity    | 03-03 12:00:00 | news
after     | activity    | 03-10 23:59:59 | news
after     | impressions | 03-11 00:00:00 | banner | 1000
stranger  | impressions | 03-02 15:00:00 | banner | 1000
holdout   | activity    | 03-02 12:00:00 | news
holdout   | impressions | 03-02 12:00:01 | banner | 1000
unserved  | activity    | 03-06 12:00:00 | news
past      | activity    | 02-20 12:00:00 | autos
past      | activity    | 03-01 12:00:00 | autos
past      | activity    | 03-02 10:59:59 | news
past      | activity    | 03-02 11:00:00 | news
past      | audiences   | 03-02 10:00:00 | intenders
past      | activity    | 03-02 11:59:59 | news
midnight  | activity    | 02-22 23:59:59 | autos
midnight  | activity    | 02-23 00:00:00 | autos
midnight  | activity    | 03-02 22:00:00 | autos
future    | activity    | 02-20 12:00:00 | autos
future    | activity    | 03-01 12:00:00 | autos
future    | activity    | 03-02 10:59:59 | news
future    | activity    | 03-02 11:00:00 | news
future    | audiences   | 03-02 10:00:00 | intenders
future    | activity    | 03-02 11:59:59 | news
future    | activity    | 03-02 12:00:00 | autos
future    | outcomes    | 03-02 12:00:00 | purchase | 1
future    | audiences   | 03-02 12:00:00 | buyers
future    | impressions | 03-02 12:00:00 | takeover | 1
future    | outcomes    | 03-03 09:00:00 | purchase | 1
future    | outcomes    | 03-02          | coupon
dated     | activity    | 03-01 11:59:59 | news
dated     | activity    | 03-01 23:59:59 | news
dated     | activity    | 03-02 23:59:58 | news
dated     | activity    | 03-02 23:59:59 | news
dated     | outcomes    | 03-02          | coupon
mailed    | activity    | 02-20 12:00:00 | news
mailed    | impressions | 03-05          | mail
mailed    | outcomes    | 03-05 18:00:00 | purchase | 1
mailed    | outcomes    | 03-07 23:00:00 | purchase | 10
on_top    | activity    | 03-01 12:00:00 | news
on_top    | impressions | 03-01 12:00:01 | takeover | 1
on_top    | activity    | 03-02 12:00:00 | news
on_top    | activity    | 03-03 12:00:00 | news
on_top    | impressions | 03-03 12:00:01 | banner | 0
on_top    | audiences   | 03-03 13:00:00 | intenders
on_top    | audiences   | 03-04 13:00:00 | intenders
member    | activity    | 03-01 11:59:59 | news
member    | audiences   | 03-02 08:00:00 | intenders
member    | activity    | 03-02 12:00:00 | news
member    | impressions | 03-02 12:00:01 | banner | 0
          | impressions | 03-02 12:00:01 | banner | 1000
"""
BANNER = {
    "kind": "uplift",
    "placement": "banner",
    "outcomes": ["purchase", "coupon"],
    "start": "2026-03-01",
    "end": "2026-03-10",
    "window_days": 2,
    "eligible": "not is_holdout",
}
STUDIES = {
    "banner": {"click": "clicked"},
    "pooled": {"placement": ["banner", "takeover"], "spend": 50},
    "mail": {"placement": "mail"},
    "synergy": {"kind": "synergy", "on_top_of": "takeover"},
    "audience": {"kind": "audience_expansion", "audience": "intenders", "outcomes": None},
    "just_finished": {"window_days": 17},
    "unfinished": {"window_days": 30},
    "rolling": {"start": None, "end": None, "last_days": 16},
    "misspelled": {"placement": "baner", "outcomes": ["purchse"]},
    "too_early": {"start": "2025-01-01", "end": "2025-01-31"},
}


@pytest.fixture(scope="module")
def built(project):
    columns = ["user_id", "log", "event_at", "name", "amount", "clicked"]
    events = pd.DataFrame(
        dict(zip(columns, map(str.strip, line.split("|")), strict=False))
        for line in EVENTS.strip("\n").splitlines()
    )
    events["event_at"] = "2026-" + events.event_at
    users = events[["user_id"]].drop_duplicates()
    variables = save_logs(project, {"users": users.assign(is_holdout=users.user_id == "holdout")})
    variables["adlift_users"]["complete"] = False
    relation = project.save("events", events)
    for log, columns in {
        "activity": {"category": "name"},
        "impressions": {"placement": "name", "cost": "amount"},
        "outcomes": {"outcome": "name", "value": "amount"},
        "audiences": {"audience": "name"},
    }.items():
        variables[f"adlift_{log}"] = {**relation, "where": f"log = '{log}'", "columns": columns}
    variables |= {
        "adlift_timezone": ZONE,
        "adlift_complete_through": "2026-03-19 13:00:00",
        "adlift_studies": [{"name": name, **BANNER, **own} for name, own in STUDIES.items()],
    }
    variables["adlift_studies"].append(BANNER | {"name": "portfolio", "kind": "portfolio"})
    project.environment["TZ"] = "Asia/Tokyo"
    build_cohorts(project, variables)
    return project


@pytest.fixture(scope="module")
def banner(built):
    return chances(built, "banner", ZONE)


def exposures(rows):
    return rows[rows.is_exposed & rows.is_counted].set_index("user")


def page(rows, user, time):
    pages = rows[~rows.is_tick].set_index(["user", "time"])
    return pages.loc[user, pd.Timestamp(f"2026-{time}")]


def test_a_window_holds_its_first_moment_and_not_its_last(banner):
    edges = exposures(banner).loc["edges"]
    assert (edges["purchase converters"], edges["purchase conversions"]) == (1, 2)
    assert edges["purchase value"] == 110
    assert edges["outcome purchase: count"] == edges["outcome purchase: value, total"] == 1


def test_spend_covers_only_the_counted_users_and_their_windows(built):
    assert of_study(built, "log_cohorts", "banner").spend[0] == 1 + 2 + 4


def test_given_spend_is_kept_and_its_coverage_checked(built):
    assert of_study(built, "log_periods", "pooled").given_spend[0] == 50
    assert alarms(built, "pooled")["spend_coverage", ""].status == "warn"


@pytest.mark.parametrize(
    ("user", "is_tick", "time"), [("second", False, "11:59:59"), ("off_site", True, "11:40:00")]
)
def test_time_zero_is_the_impressions_own(banner, user, is_tick, time):
    exposure = exposures(banner).loc[user]
    assert (exposure.is_tick, exposure.time) == (is_tick, pd.Timestamp(f"2026-03-02 {time}"))


def test_only_chances_before_the_exposure_are_controls(banner):
    assert not page(banner, "second", "03-02 11:59:51").is_exposed
    assert banner[banner.user == "off_site"].time.max() == pd.Timestamp("2026-03-02 11:40:00")


def test_days_begin_and_end_in_the_given_zone(banner):
    assert {"at_start", "at_end"} <= set(exposures(banner).index)
    assert "before" not in set(banner.user)
    assert not page(banner, "after", "03-11 00:00:00").is_counted
    assert page(banner, "after", "03-03 12:00:01").is_counted
    assert page(banner, "at_end", "03-10 23:59:59")["chance: hour of the day"] == 23


def test_no_page_is_a_chance_on_a_day_when_nothing_was_served(banner):
    assert "unserved" not in set(banner[~banner.is_tick].user)


def test_features_count_each_horizon(banner):
    past = page(banner, "past", "03-02 12:00:00")
    counts = [past[f"activity: last {span}"] for span in ["hour", "day", "week", "4 weeks"]]
    assert counts == [2, 4, 4, 5]
    assert past["activity in autos: last week"] == 1
    assert past["activity in autos: hours since last"] == 24
    assert (past["audience intenders: count"], past["audience intenders: hours since last"]) == (
        1,
        2,
    )
    assert pd.isna(past["outcome purchase: hours since last"])


def test_whole_days_are_those_of_the_studys_zone(built):
    own = page(chances(built, "portfolio", ZONE), "midnight", "03-02 22:00:01")
    assert own["activity in autos: last week"] == 0
    assert own["activity in autos: today and the 7 days before"] == 1


def test_past_value_is_summed_over_each_span(built):
    mailed = chances(built, "mail", ZONE).set_index("user").loc["edges"].filter(like="purchase: ")
    assert mailed["outcome purchase: value, last 2 days"] == 11_100
    assert mailed["outcome purchase: value, last week"] == 11_111
    assert (mailed["outcome purchase: last 2 days"], mailed["outcome purchase: count"]) == (3, 5)
    assert mailed["outcome purchase: last value"] == 10_000


def test_nothing_at_or_after_time_zero_changes_a_feature(banner):
    """The two users have the same past. One has every sort of event from time zero on."""
    features = banner.filter(like=": ").columns
    past, future = (page(banner, user, "03-02 12:00:00") for user in ["past", "future"])
    pd.testing.assert_series_equal(past[features], future[features], check_names=False)
    assert (past["purchase conversions"], future["purchase conversions"]) == (0, 2)
    later = page(banner, "future", "03-02 12:00:01")
    assert later["outcome purchase: count"] == later["audience buyers: count"] == 1


@pytest.mark.parametrize(
    ("time", "outcome", "feature"),
    [("03-01 12:00:00", 1, 0), ("03-02 00:00:00", 0, 0), ("03-02 23:59:59", 0, 0), ("03-03", 0, 1)],
)
def test_a_dated_event_is_an_outcome_before_its_day_and_a_feature_after(
    banner, time, outcome, feature
):
    chance = page(banner, "dated", time)
    assert (chance["coupon converters"], chance["outcome coupon: count"]) == (outcome, feature)


def test_a_dated_mail_is_compared_on_its_day_and_counts_from_the_next(built):
    mail = chances(built, "mail", ZONE)
    assert set(mail.time) == {pd.Timestamp("2026-03-05")}
    assert mail.is_tick.all() and mail.user.is_unique and len(mail) > 10
    assert exposures(mail).loc["mailed", "purchase value"] == 10


def test_a_click_counts_only_before_the_conversion(banner):
    clicks = exposures(banner).clicks
    assert list(clicks["clicker"]) == [True] * 5
    assert list(clicks["edges"]) == [False, False, False, True, True]
    assert not any(clicks["off_site"])
    assert not any(any(row) for row in banner[~banner.is_exposed].clicks)


def test_one_chance_stands_for_each_user_in_scores(banner):
    assert sorted(banner.user_id.dropna()) == sorted(set(banner[banner.is_counted].user))
    assert exposures(banner).user_id.notna().all()


def test_pooled_placements_share_one_first_exposure(built):
    pooled = exposures(chances(built, "pooled", ZONE))
    assert pooled.time["on_top"] == pd.Timestamp("2026-03-01 12:00:01")
    assert pooled.filter(like="placement takeover").columns.empty


def test_synergy_counts_only_chances_after_the_base_placement(built):
    synergy = chances(built, "synergy", ZONE)
    assert list(exposures(synergy).index) == ["on_top"]
    assert list(synergy[synergy.user == "on_top"].time.dt.day) == [2, 3]


def test_an_audience_study_counts_outsiders_and_their_first_entry(built):
    audience = chances(built, "audience", ZONE)
    assert "member" not in exposures(audience).index
    assert page(audience, "member", "03-01 12:00:00")["intenders converters"] == 1
    assert exposures(audience).loc["on_top", "intenders converters"] == 1
    assert not page(audience, "past", "03-02 12:00:00").is_counted


def test_a_window_counts_once_the_logs_reach_its_end(built):
    """Seventeen times 24 hours after noon on 2 March it is 13:00, since the clocks change."""
    counted = set(exposures(chances(built, "just_finished", ZONE)).index)
    assert {"edges", "off_site"} <= counted
    assert not {"clicker", "on_top"} & counted
    assert "not finished" in alarms(built, "just_finished")["exposed_left_out", ""].message


def test_a_rolling_study_ends_with_the_last_finished_window(built):
    rolling = of_study(built, "log_cohorts", "rolling").iloc[0]
    assert (str(rolling.first_day)[:10], str(rolling.last_day)[:10]) == ("2026-03-02", "2026-03-17")


def test_attrition_names_each_exposed_user_who_is_left_out(built):
    dropped = of_study(built, "log_attrition", "banner").set_index("rule").exposed_dropped
    assert dropped[dropped > 0].to_dict() == {
        "rows with no user id or a placeholder, each taken for one user": 1,
        "not eligible": 1,
        "exposed before the first day": 1,
        "unknown until their first impression": 1,
        "first exposed after the last day": 1,
    }


@pytest.mark.parametrize("study", STUDIES)
def test_attrition_adds_up_and_ends_at_the_cohort(built, study):
    steps = of_study(built, "log_attrition", study).sort_values("step")
    cohort = of_study(built, "log_cohorts", study).iloc[0]
    for group in ["users", "exposed"]:
        left = steps[f"{group}_left"]
        assert list(left.iloc[0] - steps[f"{group}_dropped"].cumsum()) == list(left)
    assert steps.exposed_left.iloc[-1] == cohort.exposed_users
    assert steps.users_left.iloc[-1] == cohort.exposed_users + cohort.control_users


@pytest.mark.parametrize(
    ("study", "words"),
    [
        ("unfinished", "nothing to count yet"),
        ("misspelled", 'no "baner" in adlift_impressions; did you mean "banner"?'),
        ("too_early", "nobody counts as first exposed from 2025-01-01 to 2025-01-31"),
    ],
)
def test_a_hopeless_study_says_why(built, study, words):
    assert words in problem(built, "log_cohorts", study)
    assert of_study(built, "log_units", study).empty


def test_an_outcome_that_is_never_logged_is_named(built):
    assert 'did you mean "purchase"?' in problem(built, "log_measures", "misspelled")
