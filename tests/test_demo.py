"""What `make run` builds."""

import re

import pandas as pd
import pytest

from adlift.simulation import simulate
from adlift.simulation.campaigns import CAMPAIGNS
from harness.project import ROOT
from tests.tables import base_table, study

pytestmark = pytest.mark.slow

SEED = pd.read_csv(ROOT / "seeds/adlift_demo_truth.csv")
TRUTH = SEED.set_index("study").true_amplifier.dropna()
STORE = SEED.set_index(["arm", "metric"]).true_incremental.dropna()
TAKEN = "mail_that_works"


@pytest.fixture(scope="module")
def built(project):
    mine = project.save("mine", base_table())
    project.run([study("mine", mine), study(TAKEN, mine)])
    project.dbt("build")
    return project


def test_the_demo_finds_its_truth(built):
    lift = built.table("lift", metric="converters").set_index("study").loc[TRUTH.index.drop(TAKEN)]
    truth = TRUTH[lift.index]
    margin = lift.amplifier_high - lift.amplifier
    assert ((lift.amplifier - truth).abs() < 1.5 * margin).all()
    assert (lift.naive_amplifier > truth).all()
    assert lift.verdict.isin(["pass", "warn"]).all()


def test_the_demo_leads_with_what_each_placement_added(built):
    lift = built.table("lift", study="store").set_index(["arm", "metric"]).loc[STORE.index]
    margin = lift.incremental_high - lift.incremental
    assert ((lift.incremental - STORE).abs() < 1.5 * margin).all()
    assert lift.last_touch["run_of_site", "conversions"] > 1500
    assert lift.decision[:, "value"][["retargeting", "coupon"]].tolist() == ["keep", "cut"]
    assert re.search(r"\A.*store", built.adlift("summary"))


def test_the_coupon_pulls_purchases_forward(built):
    response = built.table("response", metric="conversions").sort_values("bin_from")
    coupon = response.query("arm == 'coupon' and axis == 'days_since'")
    assert coupon.amplifier.iloc[0] > 1 > coupon.amplifier_high.iloc[-1]
    assert "has not faded" in built.row("lift", arm="coupon", metric="conversions").reason


def test_the_demo_leaves_the_users_results(built):
    for name in ("mine", TAKEN):
        assert built.row("lift", study=name).amplifier == pytest.approx(2, abs=0.1)
    assert sorted(built.table("lift_history").study) == [TAKEN, "mine"]
    assert re.search(rf"{TAKEN} .* - +pass", built.adlift("summary"))


def test_every_working_model_states_its_key_and_keeps_to_it(built):
    files = [*(ROOT / "models").rglob("adlift_*.sql"), *(ROOT / "python_models").rglob("*.py")]
    keys = {
        file.stem: re.search(r"Key: (.*?)\.", file.read_text())[1]
        for file in files
        if file.stem.startswith(("adlift_stg_", "adlift_int_"))
    }
    repeats = " union all ".join(
        f"(select '{name}' as name from main_adlift_work.{name} "
        f"group by {'()' if key == 'one row' else key} having count(*) > 1 limit 1)"
        for name, key in keys.items()
        if key != "none"
    )
    assert built.query(repeats).name.tolist() == []


def test_the_seed_holds_the_simulators_truth(built):
    users = built.query("from main_adlift_work.adlift_demo_events where source = 'users'")
    log, store = (simulate(world, size).truth for world, size in users.world.value_counts().items())
    assert STORE.to_dict() == pytest.approx(
        {(arm, metric): store[arm][metric] for arm, metric in STORE.index}, abs=0.1
    )
    clicks = simulate("clicks", len(built.query("from main_adlift_work.adlift_demo_clicks"))).tables
    exposed = clicks["true_scores"][clicks["users"].exposed]
    expected = {
        "app_installs": 1 + exposed.tcvr.sum() / exposed.baseline.sum(),
        "mail_that_works": CAMPAIGNS["audience_pool"].amplifier,
        "mail_that_does_nothing": CAMPAIGNS["no_effect"].amplifier,
        "banner": log["uplift"]["purchase"],
        "takeover_on_banner": log["synergy"]["purchase"],
        "takeover_audience": log["audience"]["auto_intenders"],
    }
    assert TRUTH.to_dict() == pytest.approx(expected, abs=1e-3)


def test_dbt_docs_can_be_generated(built):
    assert "Catalog written" in built.dbt("docs", "generate")


def test_a_demo_row_is_not_kept_for_a_users_study_of_its_name(built):
    table = built.save("mine", base_table())
    built.run([study(name, table) for name in ("mine", TAKEN, "banner")], adlift_only=[])
    assert sorted(built.table("lift").study) == [TAKEN, "mine"]
