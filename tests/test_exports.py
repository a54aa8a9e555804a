"""What a conversion is and who made it, in logs as real systems export them."""

import pandas as pd
import pytest

from harness import exports
from harness.project import Project
from tests.logs import WORK, save_logs

CLEAN = exports.clean(3_000)
HARMLESS = ["order_lines", "order_lines_without_ids", "uuid_case", "login"]
TROUBLES = {
    "clean": lambda logs: logs,
    **{name: getattr(exports, name) for name in ("refunds", "refunds_with_own_ids", *HARMLESS)},
}
# Each case's rows as (event_id, minutes after noon, value), and the orders that they make.
ORDERS = {
    "reloaded page": ([("a", 0, 30), ("a", 5, 30)], [30]),
    "total on every line": ([("a", 0, 30)] * 3 + [("b", 9, 10)], [30, 10]),
    "lines a second apart": ([("a", 0, 30), ("a", 0.02, 5)], [35]),
    "lines delivered twice": ([("a", 0, 30), ("a", 0, 5), ("a", 0, 5)] * 2, [40]),
    "two part refunds": ([("a", 0, 30), ("a", 9, -5), ("a", 19, -5)], [20]),
    "refund of the same amount": ([("a", 0, 30), ("b", 9, 10), ("r", 19, -30)], [0, 10]),
    "refund of the last order": ([(None, 0, 30), (None, 9, 10), (None, 19, -4)], [30, 6]),
    "refund before any order": ([("r", 0, -7), ("a", 9, 10), ("b", 19, 10)], [10, 10]),
    "refunds as an outcome": ([("r", 0, -7), ("s", 9, -3)], [-7, -3]),
    "refund sent twice": ([("a", 0, 50), ("a", 9, -20), ("a", 9.1, -20)], [30]),
    "equal lines a second apart": ([("a", 0, 10), ("a", 0.02, 10), ("a", 0.04, 25)], [45]),
    "two equal refunds": ([("a", 0, 50), ("b", 1, 50), (None, 8, -50), (None, 9, -50)], [0, 0]),
    "refund of lines": ([(None, 0, 10), (None, 0, 25), (None, 5, 99), (None, 9, -35)], [0, 0, 99]),
    "refund of an older order": ([("b", 0, 5), ("c", -9, 600), ("old", 9, -500)], [600, 5]),
    "placeholder ids": (
        [("NULL", 0, 5), ("NULL", 9, 7), ("1.2E+18", 19, 8), ("1.2E+18", 29, 8)],
        [5, 7, 8, 8],
    ),
    "revised later": ([("a", 0, 30), ("a", 90, 45)], [30]),
}


def named_after(trouble, logs):
    """With names and ids of its own, so that all troubles can share one run."""
    own = {"placement": trouble, "outcome": trouble}
    ids = ("user_id", "person_id", "event_id")
    return {
        name: log.assign(
            **{column: own[column] for column in own if column in log},
            **{
                column: f"{[*TROUBLES].index(trouble)}-" + log[column].astype(str)
                for column in ids
                if column in log
            },
        )
        for name, log in logs.items()
    }


@pytest.fixture(scope="module")
def built(project):
    worlds = [named_after(name, trouble(CLEAN)) for name, trouble in TROUBLES.items()]
    noon = pd.Timestamp("2026-06-10 12:00:07")
    cases = [
        {"user_id": "one", "outcome": name, "event_id": event_id, "value": value}
        | {"event_at": noon + pd.Timedelta(minutes=minutes)}
        for name, (rows, _) in ORDERS.items()
        for event_id, minutes, value in rows
    ]
    worlds.append({"outcomes": pd.DataFrame(cases)})
    names = ("activity", "impressions", "outcomes", "identities")
    logs = {name: pd.concat(world.get(name) for world in worlds) for name in names}
    variables = save_logs(project, logs)
    studies = [
        exports.STUDY | {"name": name, "placement": name, "outcomes": name} for name in TROUBLES
    ]
    project.dbt(
        "run",
        "--select",
        "+adlift_int_log_conversions",
        "+adlift_int_log_timelines",
        variables=variables | {"adlift_studies": studies},
    )
    return project


def after_the_ad(built, study):
    """The exposed users' conversions and value, in the week from their first impression."""
    return built.query(f"""
        select sum(conversions), sum(amount) from {WORK}_int_log_conversions
        join {WORK}_stg_comparisons using (comparison_id)
        where study = '{study}' and occurs_at - exposed_at between 0 and 7 * 86400e6
    """).iloc[0]


def expected(refunded=()):
    first_seen = CLEAN["impressions"].groupby("user_id").event_at.min()
    orders = CLEAN["outcomes"]
    counted = orders[(orders.event_at - orders.user_id.map(first_seen)).dt.days.between(0, 6)]
    return [len(counted), counted.value[~counted.event_id.isin(refunded)].sum()]


@pytest.mark.parametrize("trouble", ["clean", *HARMLESS])
def test_the_trouble_changes_no_conversion(built, trouble):
    assert after_the_ad(built, trouble).tolist() == pytest.approx(expected())


@pytest.mark.parametrize("trouble", ["order_lines", "order_lines_without_ids"])
def test_a_users_past_counts_orders_and_not_their_lines(built, trouble):
    past = built.query(f"""
        select sum(repeats) as orders, sum(amount) as amount from {WORK}_int_log_timelines
        where signal in (select signal from {WORK}_int_log_signals where event_name = '{trouble}')
            and amount is not null
        group by user_key, instant
    """)
    assert set(past.orders) == {1}
    assert set(past.amount) == set(CLEAN["outcomes"].value)


@pytest.mark.parametrize(("trouble", "slack"), [("refunds", 0), ("refunds_with_own_ids", 0.01)])
def test_a_refund_lowers_its_orders_value_and_is_no_conversion(built, trouble, slack):
    refunded = exports.refunds(CLEAN)["outcomes"].query("value < 0").event_id
    assert after_the_ad(built, trouble).tolist() == pytest.approx(expected(refunded), rel=slack)


@pytest.mark.parametrize("case", ORDERS)
def test_rows_make_their_orders(built, case):
    orders = built.query(f"""
        select amount, is_revised from {WORK}_stg_log_orders
        where event_name = '{case}' and not is_repeated_event order by event_at
    """)
    assert orders.amount.tolist() == ORDERS[case][1]
    assert orders.is_revised.any() == (case == "revised later")


def test_converters_under_a_new_id_withhold_the_totals(tmp_path):
    project, logs = Project(tmp_path), exports.login(CLEAN)
    del logs["identities"]
    study = exports.STUDY | {"name": "ad", "learner": "logistic", "user_scores": True}
    project.run([study], **save_logs(project, logs))
    row = project.row("lift", metric="conversions")
    assert (row.verdict, pd.isna(row.incremental)) == ("warn", True)
    assert project.table("uplift_curve").empty
    assert project.table("user_scores").tcvr.notna().any()
    assert "were first seen at their conversion" in row.reason
    assert not project.table("checks").message.str.contains("cookie-|member-").any()
