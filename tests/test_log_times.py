"""Spellings of times, and mistakes in the settings of log studies."""

import json

import duckdb
import pandas as pd
import pytest

from tests.logs import build_cohorts, save_logs

# What a file holds, and the first of those times in UTC when read in Berlin's zone.
SPELLINGS = {
    "iso": (["2026-03-01 14:30:05", "not known", "2026-03-02"], "2026-03-01 13:30:05"),
    "no_seconds": (["2026-03-01T14:30"], "2026-03-01 13:30:00"),
    "zulu": (["2026-03-01T14:30:05.250Z"], "2026-03-01 14:30:05.250"),
    "offset": (["2026-03-01 14:30:05-05:00"], "2026-03-01 19:30:05"),
    "spaced_offset": (["2026-03-01 14:30:05 +0530"], "2026-03-01 09:00:05"),
    "offset_no_seconds": (["2026-03-01T14:30+02:00"], "2026-03-01 12:30:00"),
    "named_zone": (["2026-03-01 14:30:05 UTC"], "2026-03-01 14:30:05"),
    "summer": (["2026-07-01 14:30:05"], "2026-07-01 12:30:05"),
    "slashes": (["2026/3/1 9:05"], "2026-03-01 08:05:00"),
    "compact": (["20260301"], "2026-02-28 23:00:00"),
    "day_first": (["02/03/2026 14:30", "13/03/2026 14:30"], "2026-03-02 13:30:00"),
    "month_first": (["3/2/26 2:30 PM", "3/13/26 9:00 AM"], "2026-03-02 13:30:00"),
    "dots": (["02.03.2026 14:30:05"], "2026-03-02 13:30:05"),
    "month_named": (["Mar 2, 2026, 14:30:05"], "2026-03-02 13:30:05"),
    "month_in_full": (["2 March 2026"], "2026-03-01 23:00:00"),
    "given_format": (["02/03/2026 14:30"], "2026-02-03 13:30:00"),
}
STUDY = {
    "name": "banner",
    "kind": "uplift",
    "placement": "banner",
    "outcomes": "purchase",
    "last_days": 28,
    "window_days": 7,
}


@pytest.fixture(scope="module")
def readings(project):
    templates = []
    for name, (times, _) in SPELLINGS.items():
        path = project.folder / f"{name}.csv"
        pd.DataFrame({"row": range(len(times)), "event_at": times}).to_csv(path, index=False)
        formats = {"dateformat": "%m/%d/%Y"} if name == "given_format" else {}
        relation = json.dumps({"path": str(path), "csv": formats})
        templates.append(f"""
            {{% if execute %}}
            {{% set input = adlift._open('test', {relation}) %}}
            {{% set time = adlift._as_time(input, input.columns.event_at) %}}
            select '{name}', make_timestamp({{{{ time.instant }}}})
            from (select row, {{{{ time.value }}}} as time_value from {{{{ input.sql }}}})
            where row = '0'
            {{% endif %}}
        """)
    sql = project.dbt(
        "compile",
        "--quiet",
        "--inline",
        "union all".join(templates),
        variables={"adlift_studies": [], "adlift_timezone": "Europe/Berlin"},
    )
    return dict(duckdb.connect().execute(f"set TimeZone = 'Asia/Tokyo'; {sql}").fetchall())


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_time_is_read_as_it_was_meant(readings, name):
    assert readings[name] == pd.Timestamp(SPELLINGS[name][1])


@pytest.mark.parametrize(
    ("time", "changes", "words"),
    [
        (
            1772375405000000,
            {},
            "microseconds; write columns: {event_at: {sql: make_timestamptz(sent)}}",
        ),
        ("02/03/2026", {}, "it may have the day or the month first"),
        (
            "2026-03-01",
            {"window_day": 7},
            'unknown key "window_day"; did you mean "window_days"?',
        ),
        ("2026-03-01", {"features": ["age"]}, "the var adlift_users is required"),
    ],
)
def test_a_mistake_stops_the_run_with_one_sentence(project, time, changes, words):
    events = pd.DataFrame(
        [{"user_id": 1, "sent": time, "placement": "banner", "outcome": "purchase"}]
    )
    relation = {
        **save_logs(project, {"events": events})["adlift_events"],
        "columns": {"event_at": "sent"},
    }
    variables = {f"adlift_{name}": relation for name in ["activity", "impressions", "outcomes"]}
    output = build_cohorts(project, {**variables, "adlift_studies": [STUDY | changes]}, fails=True)
    assert words in output
    assert "Traceback" not in output
