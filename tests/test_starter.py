"""`adlift init` writes settings that a run accepts, or that it stops at where there is no guess."""

from pathlib import Path

import pandas as pd
import pytest
import yaml

from adlift.cli import main
from adlift.mistakes import MistakeError
from adlift.running.rehearsal import rehearse

USERS = 40
MAILING = pd.DataFrame(
    {
        "Customer ID": range(USERS),
        "segment": ["Mens E-Mail", "No E-Mail", "Womens: E-Mail", "No E-Mail"] * 10,
        "visit": [0, 1] * 20,
        "spend": [0, 9.5] * 20,
        "no": [1, 2, 3, 4] * 10,
        "zip: code #": ["a", "b"] * 20,
        "email": [f"user{number}@example.com" for number in range(USERS)],
        "clicked": [0, 1] * 20,
        "last_order": ["2026-03-14", "2026-03-15"] * 20,
    }
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(*files):
    main(["init", *files])
    return yaml.safe_load(Path("studies.yml").read_text())


@pytest.mark.parametrize("form", ["csv", "parquet", "xlsx"])
def test_a_table_gets_its_roles_and_doubtful_features_are_left_out(form):
    save = MAILING.to_excel if form == "xlsx" else getattr(MAILING, f"to_{form}")
    save(f"spring mail.{form}", index=False)
    variables = written(f"spring mail.{form}")
    assert variables["adlift_studies"] == [
        {
            "name": "spring mail",
            "table": {"path": f"spring mail.{form}"},
            "user_id": "Customer ID",
            "exposure": "segment",
            "exposed": ["Mens E-Mail", "Womens: E-Mail"],
            "control": ["No E-Mail"],
            "outcomes": ["visit", "spend"],
            "features": ["no", "zip: code #"],
        }
    ]
    assert rehearse(variables)
    assert "example.com" not in Path("studies.yml").read_text()


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("Kunden\nKunde;Werbung;Kauf\n1;0;1\n2;1;0\n", "CHOOSE_ONE"),
        ("variant,bought\nA,1\nB,0\n", '"exposed" and "control" go together'),
    ],
)
def test_without_a_guess_the_run_stops_and_says_what_to_fill_in(text, sentence):
    Path("table.csv").write_text(text)
    with pytest.raises(MistakeError, match=sentence):
        rehearse(written("table.csv"))


def test_logs_are_told_apart_and_their_columns_mapped():
    events = pd.DataFrame({"visitorId": [1, 1, 2], "timestamp": "2026-03-14 10:00:00"})
    tables = {
        "a.csv": events.assign(campaign=["mail", "banner", "banner"], media_cost=0.1),
        "orders.csv": events.assign(revenue=5),
        "page_views.csv": events,
        "crm.csv": pd.DataFrame({"visitorId": [1, 2], "age": [30, 40], "joined_at": "2020-01-31"}),
    }
    for name, table in tables.items():
        table.to_csv(name, index=False)
    variables = written(*tables)
    (study,) = variables.pop("adlift_studies")
    assert {var: relation["path"] for var, relation in variables.items()} == dict(
        zip(
            ["adlift_impressions", "adlift_outcomes", "adlift_activity", "adlift_users"],
            tables,
            strict=True,
        )
    )
    assert variables["adlift_impressions"]["columns"] == {
        "user_id": "visitorId",
        "event_at": "timestamp",
        "placement": "campaign",
        "cost": "media_cost",
    }
    assert (study["outcomes"], study["features"]) == (["outcome"], ["age"])
    assert rehearse(variables | {"adlift_studies": [study]})


def test_nothing_is_overwritten_or_written_in_vain():
    Path("empty.csv").write_text("user_id,exposed\n")
    for file, sentence in {"empty.csv": "has no rows", "absent.csv": "No files found"}.items():
        with pytest.raises(SystemExit, match=sentence):
            main(["init", file])
    assert not Path("studies.yml").exists()
    Path("studies.yml").write_text("mine")
    with pytest.raises(SystemExit, match="exists already"):
        main(["init", "empty.csv"])
    assert Path("studies.yml").read_text() == "mine"
