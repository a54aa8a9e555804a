"""adlift as most people get it: a package in their own project."""

import re
import shlex
from types import SimpleNamespace

import pytest
import yaml

from adlift import __version__
from tests.consumer import MANUAL, Consumer, examples, publish
from tests.tables import base_table, study

pytestmark = pytest.mark.slow

INSTALL, RUN = examples("sh")
FROM_GIT, FROM_WHEEL = re.findall(r"\| `(pip install .*)` \|", MANUAL)
REMEDY = 'pip install "./dbt_packages/adlift[duckdb]"'
OFF = {"+enabled": False}
SOURCE = {"source": "crm", "table": "customers"}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("repository"))


@pytest.fixture(scope="module")
def shop(tmp_path_factory, repository):
    return Consumer(tmp_path_factory.mktemp("consumer"), repository, offline=True)


@pytest.fixture(scope="module")
def first_run(shop):
    """The manual, followed by someone who at first forgets the Python half."""
    assert INSTALL.splitlines() == ["dbt deps", REMEDY]
    forgetful = shop.shell("dbt deps\ndbt run", fails=True)
    forgetful_results = shop.artifact("run_results")["results"]
    shop.shell(REMEDY)
    return SimpleNamespace(
        forgetful=forgetful,
        statuses={result["unique_id"]: result["status"] for result in forgetful_results},
        output=shop.shell(RUN),
        manifest=shop.artifact("manifest"),
        winners=shop.query(
            "select study, amplifier, incremental from analytics.campaigns_that_work"
        ),
    )


@pytest.fixture
def configure(shop, first_run):
    """Replaces keys of the project file for one test."""
    original = (shop.folder / "dbt_project.yml").read_text()
    yield lambda **keys: shop.write(
        "dbt_project.yml", yaml.safe_dump(yaml.safe_load(original) | keys)
    )
    shop.write("dbt_project.yml", original)


def test_a_missing_python_half_gets_its_remedy_before_any_fitting(first_run):
    assert f"is not installed; `{REMEDY}` fixes that." in first_run.forgetful
    assert "Traceback" not in first_run.forgetful
    built = {node for node, status in first_run.statuses.items() if status == "success"}
    assert {"model.shop.customers", "model.shop.raw_lift_by_segment"} <= built
    assert first_run.statuses["model.adlift.adlift_int_propensity_models"] == "skipped"
    assert list(first_run.statuses.values()).count("error") == 1


def test_a_python_half_of_another_version_is_refused(shop, first_run):
    module = shop.site_packages / "adlift" / "__init__.py"
    original = module.read_text()
    module.write_text(original.replace(__version__, "0.0.99"))
    try:
        output = shop.shell("dbt run --select adlift_stg_vars adlift_stg_plans", fails=True)
    finally:
        module.write_text(original)
    assert f"version 0.0.99 and the dbt package at {__version__}; `{REMEDY}`" in output
    assert "Traceback" not in output


def test_the_users_models_read_our_results_and_call_our_macros(shop, first_run):
    assert first_run.winners == [
        ("spring_mail", pytest.approx(2, rel=0.03), pytest.approx(60, rel=0.03))
    ]
    by_segment = dict(shop.query("select segment, difference from analytics.raw_lift_by_segment"))
    assert by_segment == pytest.approx({"low": 0.01, "high": 0.05})


def test_the_command_finds_the_results_through_the_profile(shop, first_run):
    assert re.search(r"spring_mail +converted +3\.33 .* pass", first_run.output)
    assert "spring_mail" in (shop.folder / "report.html").read_text()
    elsewhere = shop.shell('cd /\nadlift summary --project-dir "$OLDPWD" --target prod', fails=True)
    assert "the schema prod of" in elsewhere
    assert "there are some in analytics" in elsewhere


def test_a_ref_is_upstream_of_the_results(first_run):
    assert "model.shop.customers" in ancestors(first_run.manifest, "model.adlift.adlift_lift")


def test_the_package_keeps_to_itself(shop, first_run):
    ours = [
        node for node in first_run.manifest["nodes"].values() if node["package_name"] == "adlift"
    ]
    assert {node["resource_type"] for node in ours} == {"model", "test"}
    assert [node["name"] for node in ours if not node["name"].startswith("adlift_")] == []
    assert [node["name"] for node in ours if "demo" in node["name"]] == []
    assert {node["schema"] for node in ours if node["resource_type"] == "model"} == {
        "Analytics",
        "Analytics_adlift_work",
    }
    assert "Deprecat" not in first_run.output
    assert "WARNING" not in first_run.output


@pytest.mark.parametrize("way", ["package_var", "command_line"])
def test_settings_reach_the_python_models(shop, configure, way):
    variables = {"adlift_studies": [study(way, SOURCE, learner="logistic")]}
    configure(vars={"adlift": variables} if way == "package_var" else {})
    flag = shlex.quote(yaml.safe_dump(variables if way == "command_line" else {}))
    shop.shell(f"dbt run --select +adlift_int_propensity_models --vars {flag}")

    fitted = "select study, models.learner from {0}_comparisons, {0}_propensity_models as models"
    assert shop.query(fitted.format("analytics_adlift_work.adlift_int")) == [(way, "logistic")]
    upstream = ancestors(shop.artifact("manifest"), "model.adlift.adlift_lift")
    assert "source.shop.crm.customers" in upstream
    assert "model.shop.customers" not in upstream


def test_a_list_to_score_may_be_a_ref(shop, configure):
    listed = {"package": "shop", "ref": "customers"}
    configure(vars={"adlift_studies": [study("next", SOURCE, score=listed)]})
    shop.shell("dbt run --select +adlift_draft_user_scores")
    scored = "select count(*) from analytics_adlift_work.adlift_draft_user_scores where is_new"
    assert shop.query(scored) == shop.query("select count(*) from analytics.customers")


def test_without_studies_nothing_changes_and_the_users_runs_are_their_own(shop, configure):
    configure(vars={})
    before = shop.query("select * from analytics.adlift_lift")
    assert "adlift_studies" in shop.shell("dbt run")
    assert shop.query("select * from analytics.adlift_lift") == before != []

    assert "adlift" not in shop.shell("dbt run --select customers")
    ran = [result["unique_id"] for result in shop.artifact("run_results")["results"]]
    assert ran == ["model.shop.customers"]


def test_a_materialization_for_all_models_cannot_replace_the_history(shop, configure):
    configure(models={"+materialized": "table"})
    before = shop.query("select * from analytics.adlift_lift_history")
    output = shop.shell("dbt run --select adlift_lift_history", fails=True)
    assert "+materialized: table for adlift_lift_history" in output
    assert shop.query("select * from analytics.adlift_lift_history") == before != []


def test_a_sample_is_not_published_and_hooks_run_on_results(shop, configure):
    hooks = [{"sql": "create or replace table crm.seen as from {{ this }}", "transaction": False}]
    results = {"+pre-hook": "select 1", "+persist_docs": {"relation": True, "columns": True}}
    results |= {"adlift_lift": {"+post-hook": hooks}}
    configure(
        models={"adlift": {"results": results}, "shop": {"customers": {"+event_time": "now()"}}}
    )
    before = shop.query("from analytics.adlift_lift_history")
    assert "no result changes" in shop.shell("dbt run --sample '1 day'")
    assert shop.query("from analytics.adlift_lift_history") == before
    assert shop.query("from crm.seen") == shop.query("from analytics.adlift_lift") != []


def test_another_target_can_defer_and_clone_and_changes_only_its_own(shop, configure):
    shop.shell("dbt run --vars 'adlift_export: out'\ncp -r target state")
    theirs = shop.query("from analytics.adlift_lift_history")
    other = "--target prod --state state"
    shop.shell(f"dbt run {other} --defer --select adlift_int_estimates+")
    assert shop.query("select study from prod.campaigns_that_work") == [("spring_mail",)]
    assert len(list((shop.folder / "out/runs").iterdir())) == 1

    shop.shell(f"dbt clone {other} --full-refresh\ndbt run --target prod")
    assert len(shop.query("from prod.adlift_lift_history")) == len(theirs) + 1
    assert shop.query("from analytics.adlift_lift_history") == theirs


def test_the_macros_can_be_had_alone(shop, configure):
    (setting,) = re.findall(r"`(models: \{adlift: \{\+enabled.*?)`", MANUAL)
    configure(models=yaml.safe_load(setting)["models"] | {"shop": {"campaigns_that_work": OFF}})
    shop.shell("dbt build")
    ran = {result["unique_id"] for result in shop.artifact("run_results")["results"]}
    assert ran == {"model.shop.customers", "model.shop.raw_lift_by_segment"}


def start_from_a_file(shop):
    """The manual's first steps, in a folder that holds nothing but a CSV file."""
    folder = shop.folder.with_name("no project")
    folder.mkdir()
    base_table().drop(columns="p").to_csv(folder / "spring mail.csv", index=False)
    commands = "adlift init 'spring mail.csv'\nadlift run studies.yml\nadlift summary | head -1"
    output = shop.shell(f"cd '{folder}'\nexport DBT_TARGET=elsewhere\n{commands}")
    assert re.search(r"spring mail +converted +3\.33 +(1\.9|2\.0)\d .* pass", output)
    assert len(output.splitlines()) < 15
    written = {path.name for path in folder.iterdir()}
    assert written == {"spring mail.csv", "studies.yml", "adlift.duckdb"}
    return folder


def test_the_installed_command_needs_no_dbt_project(shop, first_run):
    carried = shop.site_packages / "adlift"
    before = {path for path in carried.rglob("*") if "__pycache__" not in path.parts}
    start_from_a_file(shop)
    assert {path for path in carried.rglob("*") if "__pycache__" not in path.parts} == before


@pytest.mark.install
def test_a_wheel_needs_nothing_else(tmp_path, repository):
    shop = Consumer(tmp_path, repository, offline=False)
    shop.shell(f"pip wheel --no-deps {shlex.quote(str(repository))}\n{FROM_WHEEL}")
    folder = start_from_a_file(shop)
    shop.shell(f"cd '{folder}'\nadlift report")
    assert "spring mail" in (folder / "report.html").read_text()


@pytest.mark.install
def test_a_git_url_needs_nothing_else(tmp_path, repository):
    shop = Consumer(tmp_path, repository, offline=False)
    shop.shell(f"{FROM_GIT}\ndbt deps\n{RUN}")
    assert shop.query("select study from analytics.campaigns_that_work") == [("spring_mail",)]
    assert "<svg" in (shop.folder / "report.html").read_text()


@pytest.mark.install
def test_the_package_joins_a_users_own_dbt(tmp_path, repository):
    shop = Consumer(tmp_path, repository, offline=False)
    shop.shell(f"pip install dbt-core dbt-duckdb\n{INSTALL}")
    shop.write("studies.yml", yaml.safe_dump({"adlift_studies": [study("direct", SOURCE)]}))
    assert re.search(r"direct +converted +3\.33", shop.shell("adlift run"))
    assert shop.query("select study from analytics.adlift_lift") == [("direct",)]

    neural = study("neural", SOURCE, learner="gci", click="clicked")
    shop.write("neural.yml", yaml.safe_dump({"adlift_studies": [neural]}))
    refusal = shop.shell('dbt run --vars "$(cat neural.yml)"', fails=True)
    assert 'that extra, as in `pip install "./dbt_packages/adlift[duckdb,gci]"`' in refusal
    assert "Traceback" not in refusal


def ancestors(manifest, node):
    found, waiting = set(), [node]
    while waiting:
        parents = set(manifest["parent_map"][waiting.pop()]) - found
        found |= parents
        waiting += parents
    return found
