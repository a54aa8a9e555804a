"""What `make run` builds."""

import pandas as pd
import pytest

from adlift.simulation import simulate
from adlift.simulation.campaigns import CAMPAIGNS
from harness.project import ROOT
from tests.tables import base_table, study

TRUTH = pd.read_csv(ROOT / "seeds/adlift_demo_truth.csv").set_index("study").true_amplifier


@pytest.fixture(scope="module")
def built(project):
    project.run([study("mine", project.save("mine", base_table()))])
    project.dbt("build")
    return project


def test_the_demo_finds_its_truth(built):
    lift = built.table("lift", metric="converters").set_index("study").loc[TRUTH.index]
    margin = lift.amplifier_high - lift.amplifier
    assert ((lift.amplifier - TRUTH).abs() < 1.5 * margin).all()
    assert (lift.naive_amplifier > TRUTH).all()
    assert lift.verdict.isin(["pass", "warn"]).all()


def test_the_demo_leaves_the_users_results(built):
    assert built.row("lift", study="mine").amplifier == pytest.approx(2, abs=0.1)


def test_the_seed_holds_the_simulators_truth(built):
    users = built.query("from main_adlift_work.adlift_demo_events where source = 'users'")
    log = simulate("ad_log", len(users)).truth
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
