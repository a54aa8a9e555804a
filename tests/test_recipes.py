"""The manual's recipes for logs run as they are written, but for a quicker learner."""

import pandas as pd
import pytest
import yaml

from adlift.simulation import write
from tests.test_docs import examples
from tests.test_portfolio import TABLES, TRUTH


def run(project, recipes):
    """Recipes that read the same files share one run."""
    variables = {name: value for recipe in recipes for name, value in recipe.items()}
    del variables["adlift_studies"]
    for relation in variables.values():
        relation["path"] = str(project.folder / relation["path"])
    studies = [study for recipe in recipes for study in recipe["adlift_studies"]]
    project.run([study | {"learner": "logistic"} for study in studies], **variables)


def recipe(page, number=0):
    return yaml.safe_load(examples(f"docs/{page}.md", "yaml")[number])


@pytest.mark.slow
def test_the_recipes_for_site_logs(fresh_project):
    write("store_smart_bidding", fresh_project.folder, 1500)
    run(fresh_project, [recipe("portfolio"), recipe("holdouts", 1), recipe("site-logs")])
    lift = fresh_project.table("lift", metric="conversions").set_index(["study", "arm"])
    assert lift.incremental_low["march", "retargeting"] < lift.last_touch["march", "retargeting"]
    assert lift.evidence["march_with_holdout", "smart_bidding"] == "randomized"
    assert lift.amplifier_low["launch", "exposed"] < 1.05 < lift.amplifier_high["launch", "exposed"]
    assert all(len(fresh_project.query(query)) for query in examples("docs/portfolio.md", "sql"))


def test_the_recipe_for_mail(fresh_project):
    names = {"user_id": "customer", "placement": "mailing", "value": "total"}
    sends = TABLES["impressions"].query("placement in ['mail_a', 'mail_b']")
    files = {
        "customers": TABLES["users"],
        "sends": sends.assign(sent_on=sends.event_at.dt.date).drop(columns=["event_at", "cost"]),
        "orders": TABLES["outcomes"]
        .drop(columns="outcome")
        .rename(columns={"event_at": "ordered_at"}),
    }
    for name, table in files.items():
        table.rename(columns=names).to_csv(fresh_project.folder / f"{name}.csv", index=False)
    run(fresh_project, [recipe("mail")])
    lift = fresh_project.table("lift", metric="conversions").set_index("arm")
    # The log gives only the day of a send, so the first of its three days is not counted.
    assert (
        lift.incremental_low["mail_a"] < TRUTH["mail_a"] * 2 / 3 < lift.incremental_high["mail_a"]
    )
    shares = sends.placement.value_counts(normalize=True)
    pd.testing.assert_series_equal(lift.spend[shares.index], 4000 * shares, check_names=False)
