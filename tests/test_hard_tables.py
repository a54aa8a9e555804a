"""Tables that are easy to get wrong, built in one run, where none may take the others down."""

import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from tests.tables import base_table, cell, numbered, study

BASE = base_table()
SUPPLIED = {"propensity": "p"}
LABELS = BASE.assign(exposed=np.where(BASE.exposed, "ad", "none"))
ODD_NAMES = ["spend, [7d]", "Page Views", "order", "it's", "weight", "propensity", 'a "b"']
HOSTILE = 'it\'s "x"; drop table y -- \\ {{ 1 }} %s ?'
NOISY = BASE.assign(**{f"x{k}": np.random.default_rng(k).random(len(BASE)) for k in range(7)})
NOISY_FEATURES = {"features": ["segment", "x*"]}
HIGH = BASE.segment == "high"


def with_cell(table, column, value, row=0):
    changed = table.astype({column: object if isinstance(value, str) else float})
    changed.loc[row, column] = value
    return changed


CASES = {
    "base": (BASE, SUPPLIED | {"spend": 300}),
    "fitted": (BASE, {}),
    "population": (BASE, SUPPLIED | {"estimand": "population", "spend": 300}),
    "zero propensity": (base_table(cell(500, 100, 0, segment="none", p=0.0)), SUPPLIED),
    "certain control": (base_table(cell(1, 0, 0, segment="high", p=1.0)), SUPPLIED),
    "bad propensity": (with_cell(BASE, "p", 1.5), SUPPLIED),
    "nobody exposed": (BASE[BASE.exposed == 0], {}),
    "nobody in control": (BASE[BASE.exposed == 1], {}),
    "no rows": (BASE.head(0), {}),
    "one each": (numbered(cell(1, 1, 1, segment="a"), cell(1, 0, 0, segment="b")), {}),
    "null label": (BASE.assign(segment=BASE.segment.where(HIGH)), {}),
    "nan number": (BASE.assign(segment=np.where(HIGH, 1, np.resize([np.nan, np.inf], 7000))), {}),
    "boolean": (BASE.astype({"exposed": bool}), {}),
    "double": (BASE.astype({"exposed": float}), {}),
    "text": (BASE.assign(exposed=np.where(BASE.exposed, "TRUE", "False")), {}),
    "stray exposure": (with_cell(with_cell(BASE, "exposed", 2), "exposed", None, 1), {}),
    "ad": (LABELS, SUPPLIED | {"exposed": "ad", "control": "none"}),
    "none": (LABELS, {"exposed": "none", "control": "ad", "spend": 100}),
    "yaml no": (LABELS.replace({"none": "No"}), SUPPLIED | {"exposed": "ad", "control": False}),
    "wrong label": (LABELS, {"exposed": "ads", "control": "none"}),
    "decimal": (
        BASE.assign(converted=BASE.converted * Decimal("12.50")),
        SUPPLIED | {"spend": 300},
    ),
    "null outcome": (
        with_cell(BASE, "converted", None).assign(whole=BASE.converted),
        {"outcomes": ["converted", "whole"]},
    ),
    "three conversions": (BASE.assign(converted=BASE.index.isin([0, 1, 2000])), {}),
    "no control conversions": (BASE.assign(converted=BASE.converted * BASE.exposed), {}),
    "no id": (BASE, {"user_id": None}),
    "no id, shuffled": (BASE.sample(frac=1, random_state=1), {"user_id": None}),
    "noisy": (NOISY, NOISY_FEATURES),
    "reversed": (NOISY.iloc[::-1, ::-1], {"features": ["x*", "segment"]}),
    "shuffled": (NOISY.sample(frac=1, random_state=0), NOISY_FEATURES),
    "text ids": (NOISY.astype({"user_id": str}), NOISY_FEATURES),
    "constant": (NOISY.assign(x7=1, x8=np.nan, x9="same"), NOISY_FEATURES),
    "odd names": (
        NOISY.rename(columns={f"x{k}": name for k, name in enumerate(ODD_NAMES)}),
        {"features": ["segment", *ODD_NAMES]},
    ),
    HOSTILE: (NOISY, NOISY_FEATURES),
    "everything": (NOISY.drop(columns="p"), {"features": "*"}),
    "other seed": (NOISY, NOISY_FEATURES | {"seed": 1}),
    "stacked": (numbered(BASE, BASE, BASE, BASE), SUPPLIED),
    "amount": (NOISY.assign(converted=NOISY.converted * 12.5), NOISY_FEATURES),
    "amount plus 100": (NOISY.assign(converted=NOISY.converted * 12.5 + 100), NOISY_FEATURES),
    "repeated id": (with_cell(BASE, "user_id", 7), {}),
    "placeholders": (
        BASE.assign(user_id=BASE.user_id.astype(str).where(BASE.index >= 6, "0").replace("7", " ")),
        {},
    ),
    "eligible": (BASE, {"eligible": "segment = 'high' -- only these"}),
    "id as exposure": (with_cell(BASE, "exposed", "ann@example.com").astype({"exposed": str}), {}),
    "failing sql": (BASE, {"eligible": "segment::integer > 0"}),
    "codes": (BASE.assign(segment=np.where(HIGH, None, (BASE.index % 3 + 1).astype(str))), {}),
    "addresses": (BASE.assign(mail=BASE.index.astype(str) + "@example.com"), {"segments": "mail"}),
    "randomized": (BASE, {"features": []}),
    "items": (
        pd.concat([BASE.assign(app=1), BASE.assign(app=2)]),
        SUPPLIED | {"item": "app"},
    ),
}


@pytest.fixture(scope="module")
def built(project):
    studies = [
        study(name, project.save(f"table {number}", table), **settings)
        for number, (name, (table, settings)) in enumerate(CASES.items())
    ]
    project.output = project.build(studies, adlift_ignore_ids=[0])
    return project


def estimate(built, name, estimator="doubly_robust", **equal):
    return built.row("estimates", study=name, estimator=estimator, **equal)


def test_the_profiles_choice_of_compression_takes_effect(built):
    """Among `config_options`, DuckDB ignores it without a word."""
    stored = built.query("from pragma_storage_info('main_adlift_work.adlift_int_terms')")
    assert "BitPacking" in set(stored.compression)
    assert "RLE" not in set(stored.compression)


def test_every_study_is_published_and_a_test_warns(built):
    assert set(built.table("lift").study) == set(CASES)
    assert re.search(r"WARN \d+ adlift_studies_can_be_believed", built.output)


def test_no_result_holds_nan_or_infinity(built):
    columns = built.query("""
        select table_name, column_name from information_schema.columns
        where table_schema = 'main' and data_type = 'DOUBLE'
    """)
    counts = " union all ".join(
        f"select '{table}.{column}' as name from {table} where not isfinite({column})"
        for table, column in columns.to_numpy()
    )
    assert len(columns) > 20
    assert built.query(counts).name.tolist() == []


@pytest.mark.parametrize("name", ["base", "zero propensity", "ad", "yaml no"])
def test_true_propensities_give_the_exact_figures(built, name):
    row = estimate(built, name, "ipw")
    figures = row.exposed_rate, row.control_rate, row.amplifier, row.control_effective_size
    assert figures == pytest.approx((0.06, 0.03, 2, 3200))


def test_the_headline_row(built):
    row = built.row("lift", study="base")
    assert (row.arm, row.metric, row.kind, row.verdict) == (
        "exposed",
        "converters",
        "table",
        "pass",
    )
    assert (row.exposed_users, row.control_users) == (2000, 5000)
    assert row.naive_amplifier == pytest.approx(10 / 3)
    assert row.incremental_low < row.incremental == pytest.approx(60, abs=2)
    assert row.cost_per_incremental == pytest.approx(300 / row.incremental)


def test_the_population_has_its_own_effect_and_no_increment(built):
    assert estimate(built, "population", "ipw").difference == pytest.approx(150 / 7000)
    assert (
        built.row("lift", study="population")[["incremental", "cost_per_incremental"]].isna().all()
    )


@pytest.mark.parametrize("name", ["fitted", "null label", "nan number", "no id", "noisy"])
def test_fitted_propensities_come_close(built, name):
    row = built.row("lift", study=name)
    assert row.amplifier == pytest.approx(2, abs=0.12)
    assert row.exposed_users + row.control_users == 7000


@pytest.mark.parametrize(
    ("name", "twin"),
    [(name, "fitted") for name in ("boolean", "double", "text")]
    + [(name, "noisy") for name in ("reversed", "shuffled", "text ids", "constant")]
    + [(name, "noisy") for name in ("odd names", HOSTILE, "everything")]
    + [("no id, shuffled", "no id")],
)
def test_the_same_data_in_another_form_gives_the_same_figures(built, name, twin):
    columns = ["difference", "difference_se", "amplifier"]
    expected = estimate(built, twin)[columns].tolist()
    assert estimate(built, name)[columns].tolist() == pytest.approx(expected, rel=1e-9)


def test_the_seed_changes_the_folds(built):
    assert estimate(built, "other seed").amplifier != estimate(built, "noisy").amplifier


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("nobody exposed", "exposed group is empty"),
        ("nobody in control", "control group is empty"),
        ("no rows", "no rows"),
        ("wrong label", 'the exposure "ad"'),
        ("repeated id", "repeated (1 of them);"),
        ("failing sql", 'In study "failing sql", the SQL in eligible fails'),
        ("bad propensity", "outside 0 to 1 for 1 of"),
    ],
)
def test_hopeless_data_is_not_estimable_and_says_why(built, name, words):
    row = built.row("lift", study=name)
    assert row.verdict == "not_estimable"
    assert words in row.reason
    assert row[["amplifier", "difference", "incremental"]].isna().all()


@pytest.mark.parametrize("name", ["certain control", "three conversions", "one each"])
def test_thin_evidence_does_not_pass(built, name):
    assert built.row("lift", study=name).verdict in ("fail", "not_estimable")


def test_a_stray_exposure_is_counted_and_never_a_control(built):
    row = built.row("lift", study="stray exposure")
    assert (row.exposed_users, row.control_users, row.verdict) == (1998, 5000, "warn")
    assert built.row("attrition", study="stray exposure", step=3).users_dropped == 2


def test_no_reason_quotes_a_cell_that_may_be_an_id(built):
    assert "missing or unreadable for 1 of" in built.row("lift", study="id as exposure").reason
    assert not built.table("checks").message.str.contains("@example.com").any()


def test_attrition_adds_up(built):
    steps = built.table("attrition", study="placeholders").sort_values("step")
    assert steps.users_dropped.tolist() == [0, 7, 0, 0, 0]
    assert steps.users_left.tolist() == [7000, 6993, 6993, 6993, 6993]
    assert built.row("attrition", study="eligible", step=2).users_dropped == 5000
    assert built.row("lift", study="eligible").amplifier == pytest.approx(2)


def test_which_label_is_exposed_is_never_guessed(built):
    row = built.row("lift", study="none")
    assert row.difference == pytest.approx(-0.018, abs=0.002)
    assert pd.isna(row.cost_per_incremental)


def test_a_decimal_outcome_is_a_value(built):
    row = estimate(built, "decimal", "ipw", metric="value")
    assert (row.difference, row.amplifier) == pytest.approx((0.375, 2))
    assert built.row("lift", study="decimal").incremental_roas == pytest.approx(2.5, abs=0.1)


def test_a_blank_outcome_stops_that_outcome_alone(built):
    row = built.row("lift", study="null outcome", outcome="converted")
    assert row.verdict == "not_estimable"
    assert "missing or unreadable for 1 of" in row.reason
    assert built.row("lift", study="null outcome", outcome="whole").verdict == "pass"


def test_without_control_conversions_there_is_a_difference_but_no_amplifier(built):
    row = estimate(built, "no control conversions")
    assert row.difference == pytest.approx(0.06)
    assert pd.isna(row.amplifier)


def test_four_times_the_users_halve_the_standard_error(built):
    once, stacked = (estimate(built, name, "ipw").difference_se for name in ("base", "stacked"))
    assert stacked == pytest.approx(once / 2, rel=1e-3)


def test_more_rows_of_the_same_users_do_not(built):
    once, twice = (estimate(built, name, "ipw").difference_se for name in ("base", "items"))
    assert twice == pytest.approx(once, rel=1e-9)
    assert built.row("lift", study="items").exposed_users == 2000


def test_a_constant_added_to_the_outcome_leaves_the_difference(built):
    expected = estimate(built, "amount").difference
    assert estimate(built, "amount plus 100").difference == pytest.approx(expected, rel=1e-9)


def test_digits_stored_as_text_are_both_a_number_and_a_label(built):
    shares = built.table("distributions", study="codes").groupby("feature").exposed_share_before
    assert shares.sum().to_dict() == pytest.approx({"segment": 1, "segment (as a label)": 1})


def test_a_segment_does_not_name_single_users(built):
    assert built.table("segments", study="addresses").segment_value.tolist() == ["(other)"]


def test_without_features_nothing_is_adjusted(built):
    assert estimate(built, "randomized").amplifier == pytest.approx(10 / 3)
