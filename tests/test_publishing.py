"""No selection, flag or order of commands publishes a wrong row or loses a right one."""

import json
import random
from graphlib import TopologicalSorter

import pytest
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner

from harness.project import ROOT, Project
from tests.tables import cell, numbered, study

NAMES = ["a", "b", "c"]
TABLES = ["lift", "estimates", "checks", "attrition", "balance"]


def figures(name, day):
    """The exposed users and their converters, which tell every study and day apart."""
    return 1000 + 100 * NAMES.index(name) + day, 100 + 30 * NAMES.index(name) + 5 * day


class Nights:
    """Calls dbt in this process, and after each call checks all that must hold."""

    def __init__(self, folder, manifest):
        self.project, self.day, self.runs = Project(folder), 0, {}
        self._manifest, self._lift, self._history = manifest, {}, set()
        self.load()

    def load(self):
        self.day += 1
        for name in NAMES:
            users = numbered(cell(*figures(name, self.day), 1), cell(1000, 100, 0))
            self.project.save(name, users.assign(segment=users.index % 2, p=0.5))

    def dbt(self, *arguments, listed=NAMES, only=None):
        folder = self.project.folder
        studies = [
            study(each, {"path": f"{folder / each}.parquet"}, propensity="p") for each in listed
        ]
        variables = json.dumps({"adlift_studies": studies, "adlift_only": only})
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ADLIFT_DATABASE", str(self.project.database))
            outcome = dbtRunner(self._manifest).invoke(
                [*arguments, *options(folder), "--vars", variables]
            )
        DuckDBConnectionManager.close_all_connections()
        results = outcome.result.results if outcome.result else []
        if any(each.node.name == "adlift_stg_vars" for each in results):
            (begun,) = self.project.query("from main_adlift_work.adlift_stg_vars").invocation
            run_id = begun.partition("run_id: ")[2][:36]
            self.runs[run_id] = {"day": self.day, "listed": listed, "refreshed": only or listed}
            if "--empty" in arguments:
                del self.runs[run_id]
        if "adlift_lift" in self.project.query("show tables").name.tolist():
            self._check()
        self.message = " ".join(each.message for each in results if each.status == "error")
        assert "Traceback" not in self.message
        return outcome.success

    def _check(self):
        lift, history = self.project.table("lift"), self.project.table("lift_history")
        shown = dict(zip(lift.study, lift.run_id, strict=True))
        assert len(shown) == len(lift)
        for name in TABLES:
            assert dict(self.project.table(name)[["study", "run_id"]].to_numpy()) == shown
        for row in history.query("verdict != 'fail'").itertuples():
            days = range(self.runs[row.run_id]["day"], self.day + 1)
            converters = round(row.exposed_users * row.exposed_rate, 6)
            assert (row.exposed_users, converters) in [figures(row.study, day) for day in days]
            assert row.naive_amplifier == pytest.approx(row.exposed_rate / 0.1)

        stored = set(zip(history.study, history.run_id, strict=True))
        assert len(stored) == len(history)
        assert stored >= self._history
        expected = self._lift
        for run_id in {run_id for _, run_id in stored - self._history}:
            run = self.runs[run_id]
            expected = {name: self._lift[name] for name in run["listed"] if name in self._lift}
            expected |= dict.fromkeys(run["refreshed"], run_id)
        assert shown == expected
        self._lift, self._history = shown, stored

    @property
    def published(self):
        return len({run_id for _, run_id in self._history})


def options(folder):
    paths = ["--project-dir", ROOT, "--profiles-dir", ROOT, "--log-path", folder]
    return [*map(str, [*paths, "--target-path", folder / "target"]), "--log-level", "none"]


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parsed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ADLIFT_DATABASE", str(folder / "adlift.duckdb"))
        return (
            dbtRunner().invoke(["parse", *options(folder), "--vars", "adlift_studies: []"]).result
        )


@pytest.fixture
def nights(tmp_path, manifest):
    return Nights(tmp_path, manifest)


def models(manifest):
    return sorted(node.name for node in manifest.nodes.values() if node.resource_type == "model")


def test_the_orders_that_once_went_wrong(nights):
    assert nights.dbt("run", "--empty")
    assert nights.project.table("lift").empty
    assert nights.dbt("run")
    assert nights.dbt("run", "--empty", "--select", "adlift_draft_lift+")
    assert nights.dbt("run", "--select", "adlift_int_table_tallies+", listed=["b", "c"])
    assert nights.published == 1

    nights.load()
    assert not nights.dbt("run", "--exclude", "adlift_int_estimates", only=["b"])
    assert "adlift_int_estimates has not been built in the run" in nights.message
    assert nights.dbt("run", "--select", "adlift_int_estimates+", listed=["a"])
    assert nights.published == 2

    nights.dbt("run", "--select", "+adlift_int_table_cohorts")
    nights.load()
    assert nights.dbt("run", "--exclude", "adlift_stg_vars")
    assert nights.project.table("lift").reason.str.contains("changed while the run read it").all()


@pytest.mark.slow
def test_random_commands(nights, manifest):
    dice = random.Random(0)
    names = [name for name in models(manifest) if name.startswith(("adlift_stg", "adlift_int"))]
    assert nights.dbt("run")
    for node in dice.sample(names, 8):
        # The last command would finish the first one's run.
        for command in dice.choice(
            [
                [
                    ["run", "--exclude", f"{node}+"],
                    ["run", "--select", f"{node}+", "--full-refresh"],
                ],
                [["run", "--select", f"+{node}"], ["run", "--exclude", f"+{node}"]],
                [["run", "--exclude", node], ["retry"], ["run", "--exclude", "adlift_stg_vars"]],
                [["run", "--empty", "--select", f"+{node}"], ["run", "--exclude", f"+{node}"]],
                [["run", "--select", f"{node}+"], ["run", "--empty", "--select", f"{node}+"]],
            ]
        ):
            if dice.random() < 0.4:
                nights.load()
            listed = dice.sample(NAMES, dice.randint(1, 3))
            nights.dbt(*command, listed=listed, only=dice.choice([None, listed[:1]]))
    assert nights.published > 2


@pytest.mark.slow
def test_a_run_may_be_split_over_invocations(nights, manifest):
    parents = {
        name: manifest.nodes[f"model.adlift.{name}"].depends_on.nodes for name in models(manifest)
    }
    graph = {name: [parent.rpartition(".")[2] for parent in own] for name, own in parents.items()}
    order = list(TopologicalSorter(graph).static_order())
    for start in range(0, len(order), 16):
        assert nights.dbt("run", "--select", *order[start : start + 16], listed=["a"]), (
            nights.message
        )
    assert nights.published == 1
