"""The simulated worlds hold the traps and the truths that the other tests rely on."""

import json
import subprocess
import sys

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from adlift.simulation import campaigns, simulate, write


def naive_amplifier(users):
    rates = users.groupby("exposed").converted.mean()
    return rates[True] / rates[False]


@pytest.mark.parametrize("world", ["no_effect", "many_levels", "clicks", "ad_log", "audience_log"])
def test_files_hold_what_is_simulated_in_memory(world, tmp_path, monkeypatch):
    monkeypatch.setattr(campaigns, "BLOCK_USERS", 700)
    simulated, written = simulate(world, 2_000, seed=3), write(world, tmp_path, 2_000, seed=3)

    for name, table in simulated.tables.items():
        assert_frame_equal(pd.read_parquet(tmp_path / f"{name}.parquet"), table, check_dtype=False)
    assert simulated.tables["users"].user_id.tolist() == list(range(2_000))
    assert json.loads((tmp_path / "truth.json").read_text()) == written.truth == simulated.truth
    assert json.loads((tmp_path / "vars.json").read_text()) == written.variables
    assert not simulate(world, 2_000, seed=4).tables["users"].equals(simulated.tables["users"])


@pytest.mark.parametrize("world", ["no_effect", "interactions", "sparse_features", "many_levels"])
def test_an_ad_with_no_effect_looks_effective(world):
    simulated = simulate(world, 60_000)
    users = simulated.tables["users"]

    assert simulated.truth["amplifier"] == 1
    assert simulated.truth["naive_amplifier"] > 1.5
    assert naive_amplifier(users) == pytest.approx(simulated.truth["naive_amplifier"], rel=0.12)
    assert users.converted.mean() == pytest.approx(0.05, abs=0.004)


def test_click_world_converts_after_a_click_as_often_as_its_truth_says():
    simulated = simulate("clicks", 150_000)
    users = simulated.tables["users"]

    assert not (users.clicked & ~users.exposed).any()
    for app, exposed in users[users.exposed].groupby("app"):
        cvr = (exposed.clicked & exposed.converted).mean()
        assert cvr == pytest.approx(simulated.truth[app]["cvr"], abs=0.006)


def test_mixed_log_serves_both_on_and_off_the_logged_pages():
    tables = simulate("mixed_log", 5_000).tables
    ad_times = tables["activity"].assign(event_at=lambda views: views.event_at + pd.Timedelta("1s"))

    on_page = len(tables["impressions"].merge(ad_times)) / len(tables["impressions"])
    assert 0.25 < on_page < 0.75


def test_audience_members_see_more_ads_and_buy_more_before_any_ad():
    tables = simulate("audience_log", 20_000).tables
    members = tables["audiences"].query("event_at < '2026-02-15'").user_id
    early_purchases = tables["outcomes"].query("outcome == 'purchase' and event_at < '2026-03-01'")

    for log in (tables["impressions"], early_purchases):
        assert log.user_id.isin(members).mean() > 2 * len(members) / 20_000


def test_click_log_truth_can_be_counted_from_its_logs():
    simulated = simulate("click_log", 20_000)
    impressions, outcomes = simulated.tables["impressions"], simulated.tables["outcomes"]
    exposed_at = impressions.groupby("user_id").event_at.min().loc[lambda at: at < "2026-03-22"]
    clicked_at = impressions[impressions.clicked].groupby("user_id").event_at.min()
    purchases = outcomes[outcomes.outcome == "purchase"].groupby("user_id").event_at.min()
    bought_at = purchases.reindex(exposed_at.index)

    in_window = bought_at < exposed_at + pd.Timedelta(days=7)
    after_click = in_window & (clicked_at.reindex(exposed_at.index) < bought_at)
    truth = simulated.truth["clicks"]["banner"]
    assert truth["cvr"] == pytest.approx(after_click.mean())
    amplifier = simulated.truth["uplift"]["purchase"]
    assert truth["tcvr"] == pytest.approx(in_window.mean() * (1 - 1 / amplifier))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("klicks",), "no world 'klicks'"), (("clicks", 0), "one user"), (("clicks", 9, -1), "seed")],
)
def test_a_bad_request_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        simulate(*arguments)


def test_command_writes_a_world_and_prints_its_truth(tmp_path):
    command = [sys.executable, "-m", "adlift.simulation", "page_log", tmp_path, "--users", "500"]
    printed = subprocess.run(command, capture_output=True, check=True, text=True).stdout

    assert json.loads(printed) == json.loads((tmp_path / "truth.json").read_text())
    assert len(pd.read_parquet(tmp_path / "users.parquet")) == 500
