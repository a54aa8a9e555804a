"""A mistake in the settings stops the run with one sentence that names it."""

import json

import pandas as pd
import pytest
from dbt.cli.main import dbtRunner

from harness.project import ROOT
from tests.tables import base_table, study

CSV_FILES = {
    "ambiguous.csv": b'user_id,exposed,converted,segment\n1,1,0,"1,234"\n2,0,1,17\n',
    "days.csv": b"user_id,exposed,converted,segment\n1,1,0,01/02/2026\n2,0,1,03/02/2026\n",
    "latin.csv": "user_id,exposed,converted,segment\n1,1,0,café\n".encode("latin-1"),
    "ragged.csv": b"user_id,exposed,converted,segment\n1,1,0,a\n2,0,1,b,c\n3,0,0,a\n",
    "junk.parquet": b"not a Parquet file",
}
MISTAKES = {
    "unknown key": ({"featurs": ["a"]}, 'unknown key "featurs"; did you mean "features"?'),
    "no features": ({"features": None}, 'the key "features" is required'),
    "missing column": (
        {"features": ["segmnet"]},
        'features names "segmnet", which is not a column; did you mean "segment"?',
    ),
    "empty pattern": ({"features": ["visits_*"]}, 'features names "visits_*", which is not a'),
    "outcome as feature": ({"features": ["Converted"]}, "is named in both outcomes and features"),
    "exposure as feature": ({"features": ["exposed"]}, "is named in both exposure and features"),
    "estimand": ({"estimand": "treatd"}, 'did you mean "treated"?'),
    "learner": ({"learner": "xgboost"}, 'learner cannot be "xgboost"'),
    "seed": ({"seed": 1.5}, "seed must be a whole number"),
    "spend": ({"spend": "$5"}, "spend must be an amount"),
    "labels unnamed": ({"exposure": "segment", "features": []}, 'the keys "exposed" and "control"'),
    "half the labels": ({"exposed": "a"}, '"exposed" and "control" go together'),
    "label twice": ({"exposed": "a", "control": "A"}, 'the label "a" stands twice'),
    "text outcome": ({"outcomes": "segment", "features": []}, 'holds labels such as "high"'),
    "bad sql": ({"eligible": "agee > 3"}, "the SQL in eligible does not run: Referenced column"),
    "bare path": ({"table": "users.csv"}, "expected keys such as path"),
    "no file": ({"table": {"path": "nowhere.csv"}}, 'cannot read "nowhere.csv": No files found'),
    "junk file": ({"file": "junk.parquet"}, "cannot read"),
    "encoding": ({"file": "latin.csv"}, "save it as UTF-8"),
    "ragged": ({"file": "ragged.csv"}, "more or fewer cells than the header"),
    "decimal mark": ({"file": "ambiguous.csv"}, '"1,234" in the column "segment" may have'),
    "day or month": ({"file": "days.csv"}, '"01/02/2026" in the column "segment" is ambiguous'),
    "id as feature": ({"file": "ids.parquet"}, "100,001 levels are more than the limit of 100,000"),
}


@pytest.fixture(scope="module")
def table(project):
    for name, content in CSV_FILES.items():
        (project.folder / name).write_bytes(content)
    labels = [f"u{k}" for k in range(100_001)]
    project.save(
        "ids", pd.DataFrame({"segment": labels, "user_id": 1, "exposed": 1, "converted": 1})
    )
    return project.save("base", base_table())


@pytest.fixture(scope="module")
def message_for(project):
    """Runs the first model in this process, parsing the project only once."""
    paths = ["--project-dir", ROOT, "--profiles-dir", ROOT, "--log-path", project.folder]
    common = [*map(str, paths), "--target-path", str(project.folder), "--log-level", "none"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ADLIFT_DATABASE", ":memory:")
        runner = dbtRunner(
            dbtRunner().invoke(["parse", *common, "--vars", "adlift_studies: []"]).result
        )

        def run(studies, **variables):
            given = json.dumps({"adlift_studies": studies, **variables})
            outcome = runner.invoke(
                ["run", *common, "-s", "adlift_stg_comparisons", "--vars", given]
            )
            assert not outcome.success
            return outcome.result[0].message

        yield run


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_in_a_study(message_for, project, table, name):
    settings, words = MISTAKES[name]
    settings = {"table": table, **settings}
    if "file" in settings:
        settings["table"] = {"path": str(project.folder / settings.pop("file"))}
    _, sentence = message_for([study("spring", **settings)]).strip().splitlines()
    assert 'study "spring"' in sentence
    assert words in sentence


def test_mistakes_across_studies(message_for, table):
    spring = study("spring", table)
    assert "two studies have this name" in message_for([spring, spring])
    assert 'study number 2 needs a "name"' in message_for([spring, {"table": table}])
    assert "501 studies are more than the limit of 500" in message_for([{"name": "a"}] * 501)
    assert 'did you mean "spring"?' in message_for([spring], adlift_only="sprnig")
    assert 'did you mean "adlift_export"?' in message_for([spring], adlift_exprot="results")


def test_yaml_as_people_type_it(fresh_project):
    table = base_table().assign(mailed=lambda rows: rows.exposed.map({1: "Yes", 0: "No"}))
    path = fresh_project.save("typed", table)["path"]
    fresh_project.dbt(
        "run",
        variables=f"""
        adlift_studies:
          - name: 2026-03-01
            table: {{path: {path}}}
            exposure: mailed
            exposed: Yes
            control: No
            outcomes: converted
            features: segment
            propensity: p
        """,
    )
    row = fresh_project.row("estimates", study="2026-03-01", estimator="ipw")
    assert row.amplifier == pytest.approx(2)
