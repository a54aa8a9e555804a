"""The manual's examples run, and say what is so."""

import re
import shlex
import subprocess
import sys
import tomllib

import duckdb
import numpy as np
import pandas as pd
import pytest
import yaml

import adlift
from harness.project import ROOT
from tests.tables import base_table

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert found
    return found


def customers(count=6000):
    rng = np.random.default_rng(0)
    flags = {name: rng.integers(0, 2, count) for name in ("mens", "womens", "newbie", "visit")}
    labels = {
        name: rng.choice(["east", "west"], count) for name in ("zip_code", "channel", "region")
    }
    bucket = rng.integers(0, 100, count)
    return pd.DataFrame(flags | labels).assign(
        bucket=bucket,
        opened=(bucket >= 10) & (rng.random(count) < 0.5),
        customer_id=range(count),
        segment=rng.choice(["Mens E-Mail", "Womens E-Mail", "No E-Mail"], count),
        recency=rng.integers(1, 13, count),
        history=rng.lognormal(5, 1, count).round(2),
        visits_news=rng.poisson(1, count),
        spend=lambda table: table.visit * rng.lognormal(3, 0.5, count).round(2),
    )


@pytest.fixture(scope="module")
def built(project):
    """Every table study of the manual, under its page's name, after the tutorial's first step."""
    customers().to_csv(project.folder / "customers.csv", index=False)
    customers(50).to_csv(project.folder / "prospects.csv", index=False)
    _, *arguments = shlex.split(examples("docs/first-study.md", "sh")[0])
    subprocess.run([sys.executable, *arguments], cwd=project.folder, check=True)
    studies = []
    pages = [f"docs/{name}.md" for name in ("settings", "holdouts", "decisions", "first-study")]
    for page in ["README.md", *pages]:
        for example in examples(page, "yaml"):
            (study,) = yaml.safe_load(example)["adlift_studies"]
            for relation in (study[key] for key in ("table", "score") if key in study):
                relation["path"] = str(project.folder / relation["path"])
            studies += [{**study, "name": f"{page} {study['name']}"}] if "table" in study else []
    practice = studies[-1]
    project.build([*studies, {**practice, "name": "blind", "features": practice["features"][2:]}])
    return project


def test_the_examples_give_figures(built):
    lift = built.table("lift")
    assert lift.study.nunique() == 9
    assert lift.verdict.isin(["pass", "warn"]).all()
    assert set(built.table("lift", study="README.md spring_mail").arm) == {
        "Mens E-Mail",
        "Womens E-Mail",
    }


def test_the_tutorial_reads_as_it_says(built):
    row = built.row("lift", study="docs/first-study.md practice")
    assert row.naive_amplifier == pytest.approx(1.8, abs=0.1)
    assert row.amplifier_low < 1.23 < row.amplifier_high
    assert (row.verdict, row.selection) == ("pass", "smart_cheating")
    blind = built.row("lift", study="blind")
    assert (blind.verdict, blind.amplifier_low > 1.23) == ("pass", True)


@pytest.mark.parametrize("page", ["first-study", "scheduling", "holdouts", "decisions", "withheld"])
def test_the_example_queries_run(built, page):
    columns = [built.query(query).columns for query in examples(f"docs/{page}.md", "sql")]
    assert all("study" in each for each in columns)


def test_the_macro_examples_run(project):
    compiled = project.compile(dict(enumerate(examples("docs/macros.md", "sql"))))
    with duckdb.connect() as connection:
        connection.register("users", base_table())
        rate, effect, robust, rank, mean, e_value = (
            connection.sql(query).df() for query in compiled.values()
        )
    assert sorted(rate.rate) == pytest.approx([0.012, 0.075])
    assert (effect.amplifier[0], robust.amplifier[0]) == pytest.approx((2, 2))
    assert rank.rank_effect[0] == pytest.approx(0.5)
    assert mean.mean_z[0] > 10
    assert e_value.e_value[0] == pytest.approx(2 + np.sqrt(2))


def test_every_result_and_column_is_documented(built):
    described = {
        model["name"]: {column["name"] for column in model["columns"] if column["description"]}
        for path in (ROOT / "models/results").glob("*.yml")
        for model in yaml.safe_load(path.read_text())["models"]
        if "adlift.adlift_grain" in model["data_tests"][0]
    }
    tables = built.query("show tables").name
    assert described == {name: set(built.query(f"from {name} limit 0")) for name in tables}
    assert [name for name in tables if name not in (ROOT / "docs/results.md").read_text()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)# ]*)#?([^) ]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_version_is_the_same_everywhere(built):
    assert {
        tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"],
        yaml.safe_load((ROOT / "dbt_project.yml").read_text())["version"],
        *built.table("lift_history").package_version,
    } == {adlift.__version__}
