"""A mistake in the settings stops the run with one sentence that names it."""

import json
import re
import subprocess

import pandas as pd
import pytest
import yaml

from adlift.mistakes import MistakeError
from adlift.settings import Settings
from harness.project import DBT, ROOT
from tests.staging import Staged
from tests.tables import base_table, study

CSV_FILES = {
    "ambiguous.csv": b'user_id,exposed,converted,segment\n1,1,0,"1,234"\n2,0,1,17\n',
    "days.csv": b"user_id,exposed,converted,segment\n1,1,0,01/02/2026\n2,0,1,03/02/2026\n",
    "latin.csv": "user_id,exposed,converted,segment\n1,1,0,café\n".encode("latin-1"),
    "ragged.csv": b"user_id,exposed,converted,segment\n1,1,0,a\n2,0,1,b,c\n3,0,0,a\n",
    "money.csv": "user_id,exposed,converted,segment\n1,1,0,$5\n2,0,1,€7\n".encode(),
    "shares.csv": b"user_id,exposed,converted,segment\n1,1,0,5%\n2,0,1,7\n",
    "marks.csv": b"user_id;exposed;converted;segment\n1;1;0;1.5\n2;0;1;2,5\n",
    "headless.csv": b"1,1,0,a\n2,0,1,b\n",
    "quote.csv": b'user_id,exposed,converted,segment\n1,1,0,"a"\n2,0,1,"b\n3,0,0,a\n',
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
    "arm": ({"spend": {"exposd": 5}}, 'spend names "exposd", which is no arm; did you mean'),
    "relation": ({"table": {"path": "a", "ref": "b"}}, "table: write {path: file}"),
    "csv key": ({"table": {"path": "a", "csv": {"delimiter": ";"}}}, 'did you mean "delim"?'),
    "columns": ({"table": {"path": "a", "columns": {"a": {"sqll": 1}}}}, 'did you mean "sql"?'),
    "zone": ({"table": {"path": "a", "timezone": "Europe/Londn"}}, 'mean "Europe/London"?'),
    "currencies": ({"file": "money.csv"}, 'mixes units, as in "$5" and "€7"'),
    "percents": ({"file": "shares.csv"}, 'mixes units, as in "5%" and "7"'),
    "two marks": ({"file": "marks.csv"}, 'point in "1.5" but a decimal comma in "2,5"'),
    "no header": ({"file": "headless.csv"}, "csv: {names: [...]}"),
    "open quote": ({"file": "quote.csv"}, "has a stray quote"),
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


def message_for(studies, **variables):
    with pytest.raises(MistakeError) as refusal:
        Staged(studies, **variables)
    return str(refusal.value)


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_in_a_study(project, table, name):
    settings, words = MISTAKES[name]
    settings = {"table": table, **settings}
    if "file" in settings:
        settings["table"] = {"path": str(project.folder / settings.pop("file"))}
    (sentence,) = message_for([study("spring", **settings)]).splitlines()
    assert 'study "spring"' in sentence
    assert words in sentence


def test_mistakes_across_studies(table):
    spring = study("spring", table)
    assert "two studies have this name" in message_for([spring, spring])
    assert 'study number 2 needs a "name"' in message_for([spring, {"table": table}])
    assert "501 studies are more than the limit of 500" in message_for([{"name": "a"}] * 501)
    assert 'did you mean "spring"?' in message_for([spring], adlift_only="sprnig")
    assert 'did you mean "adlift_export"?' in message_for([spring], adlift_exprot="results")
    changed = {"balance": {"warn": "low"}}
    assert "balance: warn must be a number" in message_for([spring], adlift_thresholds=changed)
    assert 'did you mean "balance"?' in message_for([spring], adlift_thresholds={"balanse": {}})
    assert "folder on this machine" in message_for([spring], adlift_export="s3://results")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"window_day": 7}, 'unknown key "window_day"; did you mean "window_days"?'),
        ({"features": ["age"]}, "the var adlift_users is required"),
        ({"kind": None}, 'give the key "table" for a table of users, or "kind"'),
        ({"start": "2026-02-30", "end": "2026-03-09"}, "start must be a day of the calendar"),
        ({"start": "2026-03-01"}, 'give both "start" and "end", or else "last_days"'),
        ({"audience": "cars"}, 'the kind uplift has no key "audience"'),
    ],
)
def test_a_mistake_in_a_log_study(table, changes, words):
    given = {"name": "ad", "kind": "uplift", "placement": "ad", "outcomes": "purchase"}
    given |= {"last_days": 28, "window_days": 7}
    logs = {f"adlift_{name}": table for name in ("activity", "impressions", "outcomes")}
    assert words in message_for([given | changes], **logs)


def test_null_turns_a_threshold_off_and_leaves_the_other():
    limits = Staged([], adlift_thresholds={"balance": {"warn": None}})["thresholds"]
    (row,) = limits.query("check_name == 'balance'").itertuples()
    assert (pd.isna(row.warn), row.fail) == (True, 0.25)


def test_numeric_arms_have_their_own_spend(project):
    table = project.save("arms", base_table().assign(exposed=lambda rows: rows.index % 3))
    given = yaml.safe_load("{exposed: [1, 2], control: 0, spend: {1: 900, 2: 700}}")
    arms = Staged([study("arms", table, **given)])["comparisons"]
    assert dict(zip(arms.arm, arms.arm_spend, strict=True)) == {"1": 900, "2": 700}


def test_the_published_schema_is_current():
    printed = subprocess.run([DBT.with_name("adlift"), "schema"], capture_output=True, check=True)
    assert json.loads((ROOT / "docs/studies.schema.json").read_text()) == json.loads(printed.stdout)


def test_dbt_hands_over_every_var():
    jinja = (ROOT / "models/staging/adlift_stg_vars.sql").read_text()
    listed = {f"adlift_{name}" for name in re.findall(r"'(\w+)'", jinja)}
    assert set(Settings.model_fields) <= listed


def test_yaml_as_people_type_it(fresh_project):
    table = base_table().assign(mailed=lambda rows: rows.exposed.map({1: "Yes", 0: "No"}))
    fresh_project.save("typed", table)
    fresh_project.environment["TYPED_FOLDER"] = str(fresh_project.folder)
    fresh_project.dbt(
        "run",
        variables="""
        adlift_studies:
          - name: 2026-03-01
            table: {path: "{{ env_var('TYPED_FOLDER') }}/typed.parquet"}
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
