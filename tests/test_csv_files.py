"""CSV files as people save them give the figures of the same table in Parquet."""

import csv
import gzip

import numpy as np
import pandas as pd
import pytest

from tests.tables import base_table, study

RNG = np.random.default_rng(0)
TABLE = base_table().assign(
    amount=lambda table: table.converted * RNG.lognormal(7, 1, len(table)).round(2),
    history=lambda table: RNG.lognormal(6 + table.p, 1).round(2),
    visits=lambda table: RNG.poisson(5 * table.p),
    mobile=lambda table: RNG.random(len(table)) < table.p,
    joined=lambda table: (
        pd.Timestamp("2020-01-01") + pd.to_timedelta(RNG.integers(0, 900, len(table)), "D")
    ),
)[["user_id", "exposed", "converted", "amount", "segment", "history", "visits", "mobile", "joined"]]
SETTINGS = {
    "outcomes": ["converted", "amount"],
    "features": ["segment", "history", "visits", "mobile", "joined"],
    "eligible": "visits < 9 and history > 20.5 and (mobile or joined > date '2020-01-10')",
}
EUROPEAN = str.maketrans(",.", ".,")


def text(table=TABLE, **options):
    return table.to_csv(index=False, **options)


def spelled(spell, *columns):
    return TABLE.assign(**{column: TABLE[column].map(spell) for column in columns})


def with_rows(lines, inserted):
    return "\n".join([*lines[:50], inserted, *lines[50:], inserted, inserted])


FILES = {
    "clean": text(),
    "semicolons": text(sep=";", decimal=","),
    "tabs": text(sep="\t"),
    "byte-order mark": "\ufeff" + text(),
    "crlf": text(lineterminator="\r\n"),
    "quoted": text(quoting=csv.QUOTE_ALL),
    "headers": text(TABLE.rename(columns=lambda name: f" {name.upper()} ")),
    "padded cells": text().replace(",", " , "),
    "blank lines": with_rows(text().splitlines(), ""),
    "empty rows": with_rows(text().splitlines(), "," * 8),
    "title": "Spring mail\n\n" + text(),
    "title and semicolons": "Spring mail, 2026\n\n" + text(sep=";"),
    "blank first line": "\n" + text(),
    "padded title": "Spring mail" + "," * 8 + "\n" + "," * 8 + "\n" + text(),
    "yes and no": text(spelled(lambda v: "Yes" if v else "no", "exposed", "converted", "mobile")),
    "floats": text(TABLE.astype({"user_id": float, "exposed": float, "converted": float})),
    "thousands": text(spelled("{:,.2f}".format, "amount", "history")),
    "currency": text(spelled("${:,.2f}".format, "amount", "history")),
    "euros": text(spelled(lambda v: f"{v:,.2f}\u00a0€".translate(EUROPEAN), "amount"), sep=";"),
    "hash signs": text(TABLE.assign(note="#1")[["note", *TABLE]]),
    "trailing delimiter": text().replace("\n", ",\n"),
    "day first": text(date_format="%d/%m/%Y"),
    "month first": text(date_format="%m/%d/%Y"),
    "mixed line ends": text(TABLE[:900], lineterminator="\r\n") + text(TABLE[900:], header=False),
    "a line of spaces": with_rows(text().splitlines(), "   "),
    "title and spaces": "Spring mail\n" + with_rows(text().splitlines(), " "),
    "month names": text(date_format="%d %b %Y"),
}
IDS = ["007", "7", "NA", "1e3", "1000"]


@pytest.fixture(scope="module")
def built(project):
    def saved(name, content):
        path = project.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return {"path": str(path)}

    tables = {name: saved(f"{name}.csv", content) for name, content in FILES.items()}
    tables["parquet"] = project.save("table", TABLE)
    tables["gzip"] = saved("table.csv.gz", gzip.compress(text().encode()))
    tables["utf-16"] = saved("wide.csv", text().encode("utf-16")) | {"csv": {"encoding": "utf-16"}}
    saved("part 1.csv", text(TABLE[:3000]))
    saved("part 2.csv", text(TABLE[3000:].iloc[:, ::-1]))
    tables["parts"] = {"path": str(project.folder / "part *.csv")}
    tables["mapped"] = saved("mapped.csv", text(TABLE.rename(columns={"user_id": "customer"}))) | {
        "columns": {"user_id": "Customer", "converted": {"sql": "amount > 0"}},
        "where": "customer > 0",
    }
    headless = saved("headless.csv", text(header=False))
    tables["no header"] = headless | {"csv": {"names": [*TABLE]}}
    tables["json"] = saved(
        "table.jsonl", TABLE.to_json(orient="records", lines=True, date_format="iso")
    )
    tables["xlsx"] = {"path": str(project.folder / "table.xlsx")}
    with pd.ExcelWriter(tables["xlsx"]["path"]) as workbook:
        pd.DataFrame({"note": ["see the next sheet"]}).to_excel(workbook, sheet_name="About")
        TABLE.to_excel(workbook, sheet_name="Customers", startrow=2, index=False)
    studies = [study(name, table, **SETTINGS) for name, table in tables.items()]

    damaged = TABLE.astype(object)
    damaged.loc[0, "history"] = "call us"
    damaged.loc[1, "visits"] = "NA"
    damaged.loc[2:9, "amount"] = "call us"
    units = spelled("{:.2f} kg".format, "history")
    odd_ids = TABLE.assign(user_id=[*IDS, *(f"u{k}" for k in range(len(TABLE) - 5))])
    blanks = TABLE.astype(object)
    blanks.loc[:2, ["exposed", "converted"]] = None
    plain = {**SETTINGS, "eligible": None}
    project.build(
        [
            *studies,
            study("damaged", saved("damaged.csv", text(damaged)), **SETTINGS),
            study("units", saved("units.csv", text(units)), **plain),
            study("ids", saved("ids.csv", text(odd_ids)), user_scores=True),
            study("blanks", saved("blanks.csv", text(blanks)), user_id=None),
            study("no id, csv", tables["clean"], user_id=None, **SETTINGS),
            study("no id, parquet", tables["parquet"], user_id=None, **SETTINGS),
        ]
    )
    return project


def figures(built, name):
    rows = built.table("lift", study=name).sort_values("outcome")
    assert rows.verdict.tolist() == ["pass", "pass"], rows.reason.tolist()
    return rows[["exposed_users", "control_users", "difference", "difference_low"]].to_numpy()


@pytest.mark.parametrize(
    "name", [*FILES, "gzip", "utf-16", "parts", "mapped", "no header", "json", "xlsx"]
)
def test_the_file_gives_the_tables_figures(built, name):
    assert figures(built, name) == pytest.approx(figures(built, "parquet"), rel=1e-9)


def test_rows_without_ids_agree_too(built):
    expected = figures(built, "no id, parquet")
    assert figures(built, "no id, csv") == pytest.approx(expected, rel=1e-9)


def test_a_bad_cell_is_counted_and_the_column_stays_a_number(built):
    flag, amount = (built.row("lift", study="damaged", outcome=o) for o in SETTINGS["outcomes"])
    assert (flag.verdict, amount.verdict) == ("warn", "not_estimable")
    assert '"history" holds numbers, but 1 of its cells are something else' in flag.reason
    columns = built.query("from main_adlift_work.adlift_stg_columns where name = 'history'")
    assert columns.example.dropna().tolist() == ["call us"]
    assert flag.amplifier == pytest.approx(2, abs=0.2)


def test_numbers_with_units_do_not_silently_become_labels(built):
    row = built.row("lift", study="units", outcome="converted")
    assert row.verdict == "warn"
    assert '"history" is read as' in row.reason


def test_a_row_with_only_features_is_counted(built):
    assert built.row("attrition", study="blanks", step=3).users_dropped == 3


def test_ids_keep_their_spelling(built):
    assert built.row("lift", study="ids").exposed_users == 2000
    assert set(IDS) <= set(built.table("user_scores", study="ids").user_id)
