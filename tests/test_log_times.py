"""Spellings of times."""

import pandas as pd
import pytest

from adlift.mistakes import MistakeError
from tests.staging import staged_log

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
    "fraction_pm": (["3/13/2026 2:30:00.123 PM"], "2026-03-13 13:30:00"),
    "narrow_space": (["3/13/2026 12:30:00\u202fAM"], "2026-03-12 23:30:00"),
    "letters": (["2026-07-01 14:30:05 BST", "2026-01-05 09:00:00 GMT"], "2026-07-01 13:30:05"),
    "own_letters": (["2026-07-01 14:30:05 CEST"], "2026-07-01 12:30:05"),
    "american": (["7/13/2026 2:30 PM EDT"], "2026-07-13 18:30:00"),
    "city": (["2026-07-01 14:30:05 America/Denver"], "2026-07-01 20:30:05"),
    "some_zoned": (["2026-07-01 14:30:05", "2026-07-02 14:30:05+09:00"], "2026-07-01 12:30:05"),
}


def saved(folder, times, name="log.csv"):
    rows = pd.DataFrame({"user_id": range(len(times)), "event_at": times})
    rows.assign(placement="ad", outcome="purchase").to_csv(folder / name, index=False)
    return {"path": str(folder / name)}


def instants(staged):
    rows = staged["log_lines"].query("log_name == 'outcomes'").sort_values("user_id")
    return pd.to_datetime(rows.event_at, unit="us").tolist()


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_time_is_read_as_it_was_meant(tmp_path, name):
    times, expected = SPELLINGS[name]
    formats = {"csv": {"dateformat": "%m/%d/%Y"} if name == "given_format" else {}}
    staged = staged_log(saved(tmp_path, times) | formats, adlift_timezone="Europe/Berlin")
    assert instants(staged)[0] == pd.Timestamp(expected)


@pytest.mark.parametrize(("zone", "hour"), [("America/Chicago", 18), ("Asia/Shanghai", 4)])
def test_a_relations_zone_settles_its_letters(tmp_path, zone, hour):
    staged = staged_log(saved(tmp_path, ["2026-01-05 12:00 CST"]) | {"timezone": zone})
    assert instants(staged) == [pd.Timestamp(2026, 1, 5, hour)]


def test_the_users_sql_sees_a_zoned_time_as_an_instant(tmp_path):
    later = {"columns": {"event_at": {"sql": "event_at + interval 1 hour"}}}
    staged = staged_log(saved(tmp_path, ["2026-07-01 14:30 BST"]) | later)
    assert instants(staged) == [pd.Timestamp("2026-07-01 14:30")]


def test_an_epoch_in_another_unit_is_no_time(tmp_path):
    seconds = {"columns": {"event_at": {"sql": "to_timestamp(event_at)"}}}
    staged = staged_log(saved(tmp_path, [1772375405, 1772375405000, 1772375]) | seconds)
    assert instants(staged) == [pd.Timestamp("2026-03-01 14:30:05"), pd.NaT, pd.NaT]


@pytest.mark.parametrize(
    ("times", "words"),
    [
        ([1772375405000000], "microseconds; write columns: {event_at: {sql: make_timestamptz("),
        (["02/03/2026"], "it may have the day or the month first"),
        (["13/03/2026", "03/13/2026"], "write all dates in one way"),
        (["2026-01-05 12:00 CST"], '"CST" in the column "event_at"'),
        (["2026-01-05 12:00", "2026-01-05 12:00+02:00"], "others carry no zone"),
        (["soon"], 'holds "soon", which is not a time'),
    ],
)
def test_times_that_cannot_be_known_are_refused(tmp_path, times, words):
    with pytest.raises(MistakeError) as refusal:
        staged_log(saved(tmp_path, times))
    assert words in str(refusal.value)


def test_files_with_and_without_a_zone_are_not_blended(tmp_path):
    for name, zone in {"a": None, "b": "UTC"}.items():
        row = {"user_id": 1, "event_at": pd.Timestamp("2026-03-01", tz=zone), "placement": "ad"}
        pd.DataFrame([row | {"outcome": "purchase"}]).to_parquet(tmp_path / f"{name}.parquet")
    with pytest.raises(MistakeError, match=r'"event_at" holds times without a zone in .*a.parquet'):
        staged_log({"path": str(tmp_path / "*.parquet")})
