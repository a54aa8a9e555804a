"""How ids, labels and the user's own SQL are read."""

import unicodedata

import numpy as np
import pandas as pd
import pytest

from adlift.mistakes import MistakeError
from tests.staging import Staged, staged_log
from tests.tables import base_table, study

UUID = "0b7e3a52-9c1f-4d6e-8a20-5f3c7d9e1b44"
CODES = ["USD", "EUR", "PEN"]
EVENT = {"event_at": pd.Timestamp("2026-03-01 12:00:07"), "placement": "ad", "outcome": "purchase"}


def log(project, ids, **columns):
    return project.save("log", pd.DataFrame({"user_id": ids, **EVENT, **columns}))


def users(staged):
    return staged["log_lines"].user_key.nunique()


@pytest.mark.parametrize(
    ("ids", "people"),
    [
        ([UUID, UUID.upper()], 1),
        (["cust-7", "CUST-7"], 1),
        (["Ann@Example.com", "ann@example.com"], 1),
        (["aB3x", "Ab3x", "ab3x", UUID, UUID.upper()], 4),
    ],
)
def test_letter_case_counts_only_where_ids_use_it(project, ids, people):
    assert users(staged_log(log(project, ids))) == people


def test_an_ignored_placeholder_does_not_make_letter_case_count(project):
    staged = staged_log(log(project, ["AB12", "ab12", "Unknown"]), adlift_ignore_ids=["Unknown"])
    assert staged["log_lines"].dropna(subset="user_id").user_key.nunique() == 1


def test_a_placeholder_is_ignored_in_any_letter_case(project):
    ids = ["a1", "unknown", "UNKNOWN", "Unknown", "ÜBRIG"]
    staged = staged_log(log(project, ids), adlift_ignore_ids=["Unknown", "übrig"])
    assert set(staged["log_lines"].user_id.dropna()) == {"a1"}


@pytest.mark.parametrize(
    "ids", [[1.0, 2.0**60], np.array([1, 2**25], np.float32), ["7", "1.23457E+18"]], ids=str
)
def test_ids_that_lost_digits_stop_the_study(project, ids):
    assert '"user_id" has lost digits: 1 of its ids' in staged_log(log(project, ids)).problems["ad"]


def test_long_ids_in_json_keep_their_digits_and_in_a_workbook_do_not(tmp_path):
    rows = pd.DataFrame({"user_id": [2**60, 2**60 + 1], **EVENT})
    rows.to_json(tmp_path / "log.ndjson", orient="records", lines=True, date_format="iso")
    assert users(staged_log({"path": str(tmp_path / "log.ndjson")})) == 2
    rows.to_excel(tmp_path / "log.xlsx")
    assert "lost digits" in staged_log({"path": str(tmp_path / "log.xlsx")}).problems["ad"]


@pytest.mark.parametrize(
    ("pairs", "people"),
    [
        ([("a", "p"), ("b", "p"), ("b", "p"), ("p", "p")], 2),
        ([("a", "p"), ("a", "q")], None),
        ([("a", "b"), ("b", "p")], None),
    ],
)
def test_an_id_belongs_to_one_final_person(project, pairs, people):
    identities = project.save("identities", pd.DataFrame(pairs, columns=["user_id", "person_id"]))
    staged = staged_log(log(project, ["a", "b", "c", "p"]), adlift_identities=identities)
    if people:
        assert (users(staged), len(staged["log_lines"])) == (people, 12)
    else:
        assert "1 of the ids belong to several persons" in staged.problems["ad"]


@pytest.fixture
def orders(project):
    amounts = dict.fromkeys(["value", "valeur", "spend"], (10, 1500))
    amounts |= dict.fromkeys(["value_usd", "valueEUR", "Total (PEN)"], 10)
    table = pd.DataFrame({"user_id": [1, 2], **EVENT, **amounts})
    return project.save("log", table.merge(pd.DataFrame({"currency": CODES}), how="cross"))


@pytest.mark.parametrize("column", ["value", "valeur", "spend"])
def test_values_in_several_currencies_are_not_added_up(orders, column):
    with pytest.raises(MistakeError, match=f'"{column}" mixes currencies'):
        staged_log(orders | {"columns": {"value": column}})


@pytest.mark.parametrize("column", ["value_usd", "valueEUR", "Total (PEN)"])
def test_a_column_that_names_its_currency_is_converted_already(orders, column):
    assert staged_log(orders | {"columns": {"value": column}})["log_lines"].amount.sum() == 60


def table_rows(table, **settings):
    return Staged([study("a", table, **settings)])["table_rows"]


def test_levels_ignore_unicode_form_and_tell_null_from_empty(project):
    levels = ["Zürich", unicodedata.normalize("NFD", "Zürich"), "", None]
    rows = table_rows(project.save("levels", base_table()[:4].assign(segment=levels)))
    assert sorted(str(label) for (label,) in rows.labels) == ["(empty)", "None", "Zürich", "Zürich"]


def test_a_numeric_segment_gets_bins_unless_its_values_are_few(project):
    table = base_table().assign(
        age=lambda rows: 20 + rows.index % 50, tier=lambda rows: rows.index % 3
    )
    rows = table_rows(project.save("ages", table), segments=["age", "tier"])
    ages, tiers = pd.DataFrame(rows.segments.tolist()).T.to_numpy()
    middle = {f"{low} to under {low + 10}" for low in (30, 40, 50)}
    assert pd.Series(ages).value_counts().to_dict() == dict.fromkeys(
        {"under 30", *middle, "60 and over"}, 1400
    )
    assert set(tiers) == {"0", "1", "2"}


def test_a_segment_may_hold_what_would_be_an_ambiguous_feature(tmp_path):
    base_table().assign(wave="01/02/2026").to_csv(tmp_path / "waves.csv", index=False)
    rows = table_rows({"path": str(tmp_path / "waves.csv")}, segments="wave")
    assert set(rows.segments.str[0]) == {"01/02/2026"}


@pytest.mark.parametrize(
    "spell", ["${:,.2f}".format, lambda k: 51.4 + k / 1e5, lambda k: 2000 + k % 25, "{}%".format]
)
def test_bins_are_fifths_however_the_numbers_are_written(tmp_path, spell):
    table = base_table()
    table.assign(size=table.index.map(spell)).to_csv(tmp_path / "sizes.csv", index=False)
    rows = table_rows({"path": str(tmp_path / "sizes.csv")}, segments="size")
    assert rows.segments.str[0].value_counts().tolist() == pytest.approx([1400] * 5, rel=0.1)


def test_the_users_sql_may_quote_and_rename_a_files_columns(tmp_path):
    rows = pd.DataFrame(
        {"Mail Group": ["A", "B"] * 2, "Total Spend": [0.5, 2, 2, 2], "x": [9, 40] * 2}
    )
    rows.assign(seen="2026-01-05 12:00 PST").to_csv(tmp_path / "users.csv", index=False)
    mapped = {"exposed": {"sql": "\"Mail Group\" = 'A'"}, "converted": {"sql": '"Total Spend" > 1'}}
    table = {"path": str(tmp_path / "users.csv"), "columns": mapped | {"age": "x"}}
    read = table_rows(table, user_id=None, features=["age", "seen"], eligible="age < 10")
    kept = read.query("rule == 0")
    assert (kept.arm_number.tolist(), sorted(kept.is_converter)) == ([1, 1], [False, True])


def test_the_users_sql_keeps_the_digits_of_a_long_decimal_id(tmp_path):
    ids = ["1234567890.1700000001", "1234567890.1700000002"]
    pd.DataFrame({"client": ids, **EVENT}).to_csv(tmp_path / "log.csv", index=False)
    mapped = {"columns": {"user_id": {"sql": "cast(client as varchar)"}}}
    assert users(staged_log({"path": str(tmp_path / "log.csv")} | mapped)) == 2


def test_a_quote_that_first_comes_late_is_a_quote(tmp_path):
    table = pd.concat([base_table()] * 20, ignore_index=True)
    table.loc[len(table) - 1, "segment"] = 'low, "very"'
    table.to_csv(tmp_path / "late.csv", index=False)
    rows = table_rows({"path": str(tmp_path / "late.csv")})
    assert rows.labels.str[0].value_counts()['low, "very"'] == 1
    assert len(rows) == len(table)


def test_files_of_a_pattern_may_each_have_their_own_trouble(tmp_path):
    text = base_table()[:100].to_csv(index=False)
    forms = [text, text.replace(",", ";"), f"{text}  \n", text.replace("\n", "\r\n", 50)]
    for number, form in enumerate(forms):
        (tmp_path / f"{number}.csv").write_bytes(form.encode())
    assert table_rows({"path": str(tmp_path / "*.csv")}).is_converter.agg(
        ["sum", "size"]
    ).tolist() == [80, 400]


@pytest.mark.parametrize(
    ("eligible", "words"),
    [
        ("agee > 3", 'does not run: Referenced column "agee"'),
        ("mail::int > 3", "fails on some rows"),
    ],
)
def test_failing_sql_stops_only_its_study_and_publishes_no_cell(project, eligible, words):
    table = project.save("mails", base_table().assign(mail="ann@example.com"))
    staged = Staged([study("bad", table, eligible=eligible), study("good", table)])
    (problem,) = staged.problems.values()
    assert f'In study "bad", the SQL in eligible {words}' in problem
    assert "ann@" not in problem
    assert len(staged["table_rows"]) == 7000


def test_a_table_says_how_each_column_was_read(tmp_path):
    base_table().assign(joined="13/01/2026").to_csv(tmp_path / "users.csv", index=False)
    given = study("a", {"path": str(tmp_path / "users.csv")}, features=["segment", "joined", "p"])
    columns = Staged([given])["columns"].set_index("name").read_as
    assert columns[["segment", "joined", "p"]].tolist() == ["label", "time", "number"]


def test_new_users_inherit_a_mapping_whatever_its_letter_case(project):
    table = project.save("old", base_table()) | {"columns": {"Tier": "segment"}}
    rows = table_rows(table, features="tier", score=project.save("new", base_table()[:3]))
    assert rows.query("rule == -1").labels.str[0].notna().sum() == 3
