"""Where a log ends and which days it lacks, from its rows by day."""

import numpy as np
import pandas as pd
import pytest

from adlift.logs.calendar import Calendar

DAYS = pd.date_range("2026-03-02", periods=56)


def log(usual=400, seed=0, **shares):
    """Weekends are half as busy. `shares` scales days, counted from the end: back_1 is the last."""
    rate = pd.Series(np.where(DAYS.day_of_week < 5, usual, usual / 2), DAYS)
    for day, share in shares.items():
        rate.iloc[-int(day.removeprefix("back_"))] *= share
    return pd.Series(np.random.default_rng(seed).poisson(rate), DAYS)


def read(volumes):
    return Calendar.of_log(volumes[volumes > 0])


@pytest.mark.parametrize("usual", [0.5, 5, 40, 400, 40_000])
def test_an_ordinary_log_is_taken_whole(usual):
    for seed in range(20):
        calendar = read(log(usual, seed))
        assert (calendar.last_full_day(), calendar.gaps()) == (calendar.volumes.index[-1], [])


def test_days_that_are_still_filling_are_left_out():
    assert read(log(back_3=0.7, back_2=0.4, back_1=0.1)).last_full_day() == DAYS[-4]


def test_one_name_may_end_long_before_its_log():
    assert read(log()).of_part(log(30)[:20]).last_full_day() == DAYS[19]


def test_a_rare_name_is_not_ended_by_a_silence():
    assert read(log()).of_part(pd.Series(1, DAYS[:40:9])).last_full_day() == DAYS[-1]


def test_a_stray_date_is_not_the_end():
    stray = pd.Series([3], [pd.Timestamp("2099-01-01")])
    assert read(pd.concat([log(), stray])).last_full_day() == DAYS[-1]


def test_a_day_that_is_all_but_empty_is_a_gap_and_a_closed_sunday_is_not():
    volumes = log(back_20=0, back_11=0.02).where(DAYS.day_of_week != 6, 0)
    assert read(volumes).gaps() == list(DAYS[[-20, -11]].date)


def test_the_days_after_a_huge_send_are_not_stray():
    assert Calendar.of_log(log(back_9=500), has_bursts=True).volumes.index[-1] == DAYS[-1]


def test_weekly_sends_do_not_run_to_their_end():
    assert read(log()).runs_to_its_end
    assert not read(log()[::7]).runs_to_its_end
