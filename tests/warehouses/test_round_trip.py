"""A table study, read from each warehouse and published to it, equals the run on a file."""

import datetime as dt
from decimal import Decimal
from types import SimpleNamespace
from unittest.mock import create_autospec

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from google.api_core.exceptions import PermissionDenied
from google.cloud.bigquery.table import RowIterator

from adlift.remote.publishing import publish
from adlift.terminal import CommandError
from tests.warehouses.shop import RESULTS, assert_same_results

USERS = 900
# Its type on PostgreSQL, Snowflake and BigQuery.
COLUMNS = {
    "Customer ID": ("numeric", "number(38, 0)", "int64"),
    "saw ad": ("boolean", "boolean", "bool"),
    "order": ("integer", "integer", "int64"),
    "Umsatz_€ %": ("numeric(10, 2)", "number(10, 2)", "numeric"),
    "signed up": ("timestamptz", "timestamp_tz", "timestamp"),
    "last_seen": ("timestamp", "timestamp_ntz", "datetime"),
    "born": ("date", "date", "date"),
    "is member": ("boolean", "boolean", "bool"),
    "group": ("text", "varchar", "string"),
    "visits_news": ("double precision", "double", "float64"),
    "country": ("text", "varchar", "string"),
    "email": ("text", "varchar", "string"),
}
KINDS = ["postgres", "snowflake", "bigquery"]
STUDY = {
    "name": "spring's \\ mail",
    "user_id": "customer id",
    "exposure": "saw ad",
    "outcomes": ["order", "Umsatz_€ %"],
    "features": ["signed up", "last_seen", "born", "is member", "group", "visits_*"],
    "segments": ["is member"],
    "eligible": '"signed up" is null or "signed up" >= \'2025-01-02 00:00:00+00\'',
    "learner": "logistic",
    "user_scores": True,
    "spend": 500,
}
WHERE = "country <> 'elsewhere' -- a comment"


def customers():
    rng = np.random.default_rng(0)

    def with_gaps(values):
        return [None if rng.random() < 0.1 else value for value in values]

    hours = [dt.timedelta(hours=int(each)) for each in rng.integers(0, 5000, USERS)]
    visits, start = rng.exponential(1, USERS), dt.datetime(2025, 1, 1, 0, 0, 0, 250)
    exposed = rng.random(USERS) < 0.4 + 0.1 * (visits > 1)
    orders = (rng.random(USERS) < 0.3 + 0.15 * exposed).astype(int)
    zone = dt.timezone(dt.timedelta(hours=5, minutes=30))
    values = [
        # Past what a float holds exactly.
        [2**60 + number for number in range(USERS)],
        exposed.tolist(),
        orders.tolist(),
        [Decimal(int(cents)) / 100 for cents in orders * rng.integers(100, 9999, USERS)],
        with_gaps((start + each).replace(tzinfo=zone) for each in hours),
        with_gaps(start + each for each in reversed(hours)),
        with_gaps(dt.date(1950, 1, 1) + dt.timedelta(int(n)) for n in rng.integers(0, 9999, USERS)),
        with_gaps((rng.random(USERS) < 0.5).tolist()),
        with_gaps(rng.choice(['a, "b"', "", "NULL", "né"], USERS).tolist()),
        with_gaps(visits.tolist()),
        rng.choice(["here", "elsewhere"], USERS, p=[0.9, 0.1]).tolist(),
        [f"user{number}@example.com" for number in range(USERS)],
    ]
    return dict(zip(COLUMNS, values, strict=True))


@pytest.fixture(scope="module")
def on_file(postgres):
    file = postgres.folder.with_name("customers.parquet")
    pq.write_table(pa.table(customers()), file)
    study = STUDY | {"table": {"path": str(file), "where": WHERE}}
    return postgres.run_on_files({"adlift_studies": [study]})


@pytest.fixture(scope="module", params=KINDS)
def shop(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def first_run(shop):
    """What it printed. The warehouse's own casts make the table, from text."""
    texts = [[None if each is None else str(each) for each in it] for it in customers().values()]
    file = shop.folder.with_name("texts.parquet")
    pq.write_table(pa.table(texts, [f"text_{n}" for n in range(len(texts))]), file)
    with shop.connected("crm") as remote, remote.writing():
        items = ", ".join(
            f"cast(text_{n} as {types[KINDS.index(shop.target['type'])]}) as "
            + (remote.own_name(name) if name == "country" else remote.identifier(name))
            for n, (name, types) in enumerate(COLUMNS.items())
        )
        table = remote.table("customers")
        remote.execute(f"drop table if exists {table}")
        remote.execute(f"create table {table} as select {items} from {remote.stage(file)}")
    study = STUDY | {"table": {"source": "crm", "table": "customers", "where": WHERE}}
    return shop.run({"adlift_studies": [study]}, "--schema", "trip")


def test_the_results_equal_those_of_the_file(shop, first_run, on_file):
    assert_same_results(shop.results("trip"), on_file)


def test_only_the_rows_and_columns_needed_are_pulled_and_none_stays(shop, first_run):
    rows = customers()["country"].count("here")
    assert f"crm.customers: {rows} rows, 10 of 12 columns" in first_run
    assert list(shop.temporary.iterdir()) == []
    written = {path.name for path in shop.folder.iterdir()}
    assert not written & {"target", "logs", "adlift.duckdb"}
    with shop.connected("trip") as remote:
        assert sorted(remote.tables()) == RESULTS


def test_the_summary_and_the_report_read_the_warehouse(shop, first_run):
    assert first_run.endswith(shop.call("summary", "--target", "prod", "--schema", "trip"))
    shop.call("report", ADLIFT_SCHEMA="trip")
    assert "<svg" in (shop.folder / "report.html").read_text()


def test_check_proves_the_account_and_leaves_nothing(shop, first_run):
    output = shop.call("check", "studies.yml", "--target", "prod", "--schema", "checked")
    assert "the sources and refs can be read" in output
    assert "read the same rows back" in output
    with shop.connected("checked") as remote:
        assert remote.tables() == set()


def test_the_history_gains_rows_and_columns_and_a_failed_swap_changes_nothing(shop, tmp_path):
    def send(run_id, **more):
        rows = pa.table({"study": ["a"], "run_id": [run_id], **more})
        with shop.connected("nightly") as remote, remote.explaining("failed"):
            results = {"lift": rows.to_reader(), "history": rows.to_reader()}
            publish(remote, results, "history", [], tmp_path)

    def stored():
        with shop.connected("nightly") as remote:
            tables = (remote.fetch(name).sort_by("run_id") for name in ("lift", "history"))
            return [table.drop_columns("study").to_pydict() for table in tables]

    send("1", old=[1])
    send("2", new=[0.5], newer=[True])
    send("2", new=[0.5], newer=[True])
    expected = [
        {"run_id": ["2"], "old": [None], "new": [0.5], "newer": [True]},
        {"run_id": ["1", "2"], "old": [1, None], "new": [None, 0.5], "newer": [None, True]},
    ]
    assert stored() == expected
    with pytest.raises(CommandError, match="failed"):
        send("3", old=["not a number"])
    assert stored() == expected


@pytest.mark.parametrize("is_allowed", [True, False])
def test_bigquery_reads_by_its_storage_api_unless_that_is_forbidden(bigquery, capsys, is_allowed):
    """The emulator has no such API, so the rows come from a mock with the client's signatures."""

    def batches(bqstorage_client=None, **_):
        if bqstorage_client and not is_allowed:
            raise PermissionDenied("readsessions.create")
        yield from ["fast", "fast"] if bqstorage_client else ["slow"]

    rows = create_autospec(RowIterator, instance=True)
    rows.to_arrow_iterable.side_effect = batches
    with bigquery.connected() as remote:
        remote._may_use_storage = True
        found = list(remote._batches(SimpleNamespace(result=lambda: rows)))
    assert found == (["fast", "fast"] if is_allowed else ["slow"])
    assert ("more slowly" in capsys.readouterr().err) != is_allowed
