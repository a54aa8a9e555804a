"""Night after night on a real PostgreSQL server, with kills and dropped connections between."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import psycopg2
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from adlift.cli import main
from adlift.remote.publishing import publish
from adlift.running.variables import invocation_of
from adlift.settings.fingerprint import settings_hash
from adlift.terminal import CommandError
from harness.project import ROOT
from tests.tables import base_table, study
from tests.warehouses.shop import RESULTS, Shop

MODEL = {"package": "shop", "ref": "members"}
STUDIES = [
    study("spring", MODEL, propensity="p"),
    study("low", MODEL | {"columns": {"tier": "segment"}, "where": "tier = 'low'"}, propensity="p"),
]
RETIRED = study("retired", MODEL, propensity="p")


def rows(cursor, query):
    cursor.execute(query)
    return cursor.fetchall()


def eventually(condition):
    for _ in range(12_000):
        if found := condition():
            return found
        time.sleep(0.05)
    pytest.fail("It never came about.")


@pytest.fixture(scope="module")
def shop(tmp_path_factory, server, cursor):
    """It installs the package, and its role may only read `members` and write its own schema."""
    cursor.execute("""
        create role modeller; create role dashboard;
        create schema "Nights" authorization modeller; grant usage on schema "Nights" to dashboard
    """)
    target = {"type": "postgres", "schema": "Nights", "role": "modeller", "retries": 0, **server}
    shop = Shop(tmp_path_factory.mktemp("nights"), target)
    pq.write_table(pa.table(base_table().astype({"segment": object})), shop.folder / "base.parquet")
    with shop.connected() as remote, remote.writing():
        staged = remote.stage(shop.folder / "base.parquet")
        remote.execute(f"create table {remote.table('members')} as select * from {staged}")
    shop.write("models/members.sql", "select 1")
    shop.write("models/fleeting.sql", "{{ config(materialized='ephemeral') }} select 1")
    shop.write("models/winners.sql", "select study from {{ source('adlift', 'adlift_lift') }}")
    shop.write("packages.yml", {"packages": [{"local": str(ROOT)}]})
    (shop.folder / "dbt_packages").mkdir()
    (shop.folder / "dbt_packages/adlift").symlink_to(ROOT)
    return shop


@pytest.fixture(scope="module")
def nights(shop, cursor):
    """The second night refreshes one study, keeps one and drops one, with nothing on the disk."""
    shop.write(".env", "DBT_TARGET=prod")
    shop.run({"adlift_studies": [*STUDIES, RETIRED]}, DBT_DEFER_STATE="no such folder")
    first = shop.results()
    shop.call("run", "--select", "winners", program="dbt")
    cursor.execute("""
        grant select on "Nights".adlift_lift to dashboard;
        alter table "Nights".adlift_lift_history drop column e_value;
        update "Nights".members set converted = 1 where exposed = 1 and user_id % 100 = 50
    """)
    shop.run({"adlift_studies": STUDIES, "adlift_export": "out"}, "--vars", "adlift_only: spring")
    return SimpleNamespace(first=first, second=shop.results())


def of_study(table, name):
    return [row for row in table.to_pylist() if row["study"] == name]


def test_a_ref_is_read_and_where_sees_the_mapped_names(nights):
    (spring,), (low,) = (of_study(nights.first["adlift_lift"], it) for it in ("spring", "low"))
    assert (spring["exposed_users"], low["exposed_users"]) == (2000, 1000)
    assert spring["amplifier"] == pytest.approx(2, rel=0.03)


def test_a_study_is_refreshed_kept_or_removed(nights):
    for name in set(RESULTS) - {"adlift_lift_history"}:
        before, after = nights.first[name], nights.second[name]
        assert of_study(after, "low") == of_study(before, "low")
        assert len(of_study(after, "spring")) >= bool(of_study(before, "spring"))
        assert of_study(after, "retired") == []
    assert of_study(nights.second["adlift_lift"], "spring")[0]["amplifier"] > 2.2


def test_the_history_is_appended_to_and_hashes_the_settings_as_written(nights):
    history = nights.second["adlift_lift_history"].sort_by([("run_at", "ascending")])
    assert sorted(history["study"].to_pylist()) == ["low", "retired", "spring", "spring"]
    assert [value is None for value in history["e_value"].to_pylist()] == [True] * 3 + [False]
    written = invocation_of({"adlift_studies": STUDIES}).settings.listed[0]
    hashes = {row["settings_hash"] for row in of_study(history, "spring")}
    assert hashes == {settings_hash(written, STUDIES[0])}


def test_the_users_view_on_our_source_and_their_grant_stay(nights, cursor):
    assert sorted(rows(cursor, 'select * from "Nights".winners')) == [("low",), ("spring",)]
    may_read = """select has_table_privilege('dashboard', '"Nights".adlift_lift', 'select')"""
    assert rows(cursor, may_read) == [(True,)]


def test_the_export_holds_what_the_warehouse_does_but_no_user(shop, nights):
    exported = {file.stem: pq.read_table(file) for file in (shop.folder / "out/latest").iterdir()}
    assert exported["adlift_lift_history"] == nights.second["adlift_lift_history"]
    assert exported["adlift_lift"] == nights.second["adlift_lift"]
    assert [name for name, table in exported.items() if "user_id" in table.schema.names] == []


def waiting_writer(cursor):
    found = rows(cursor, "select pid from pg_stat_activity where wait_event = 'relation'")
    return found and found[0][0]


def test_a_kill_in_the_middle_of_the_swap_changes_nothing_and_leaves_no_row(
    shop, nights, server, cursor
):
    shop.write("studies.yml", {"adlift_studies": STUDIES[:1]})
    with closing(psycopg2.connect(**server)) as blocker:
        # By then adlift_lift has been replaced, within the transaction.
        blocker.cursor().execute('lock "Nights".adlift_lift_history in share mode')
        with shop.start("run") as process:
            writer = eventually(lambda: waiting_writer(cursor) or process.poll())
            assert shop.results() == nights.second
            (scratch,) = shop.temporary.glob("adlift-run-*")
            assert (scratch / "input_1.parquet").exists()
            assert scratch.stat().st_mode & 0o077 == 0
            process.send_signal(signal.SIGKILL)
    eventually(lambda: not rows(cursor, f"select from pg_stat_activity where pid = {writer}"))
    eventually(lambda: not scratch.exists())
    assert shop.results() == nights.second


def send(shop, folder, run_id):
    table = pa.table({"study": ["a"], "run_id": [run_id]})
    folder.mkdir()
    with shop.connected() as remote, remote.explaining("failed"):
        publish(remote, {"now": table.to_reader(), "past": table.to_reader()}, "past", [], folder)


def test_a_dropped_connection_changes_nothing_and_two_runs_take_turns(
    shop, server, cursor, tmp_path
):
    send(shop, tmp_path / "1", "1")
    both = 'select run_id from "Nights".now union all select run_id from "Nights".past'
    waiting = "select from pg_stat_activity where wait_event_type = 'Lock'"
    with ThreadPoolExecutor() as pool, closing(psycopg2.connect(**server)) as blocker:
        blocker.cursor().execute('lock "Nights".past in share mode')
        dropped = pool.submit(send, shop, tmp_path / "2", "2")
        cursor.execute(f"select pg_terminate_backend({eventually(lambda: waiting_writer(cursor))})")
        assert isinstance(dropped.exception(), CommandError)
        assert rows(cursor, both) == [("1",), ("1",)]

        eventually(lambda: not rows(cursor, waiting))
        rivals = []
        for run_id in "34":
            rivals.append(pool.submit(send, shop, tmp_path / run_id, run_id))
            eventually(lambda: len(rows(cursor, waiting)) == len(rivals))
    assert [rival.exception() for rival in rivals] == [None, None]
    assert sorted(rows(cursor, both)) == [("1",), ("3",), ("4",), ("4",)]


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({"features": ["segmnt"]}, 'which is not a column; did you mean "segment"?'),
        ({"table": {"ref": "member"}}, 'no model "shop.member"; did you mean "shop.members"?'),
        ({"table": {"ref": "fleeting"}}, "is ephemeral; make it a view."),
        ({"table": {"source": "crm", "table": "missing"}}, 'cannot read "crm.missing": '),
        # It fails after thousands of rows have come.
        ({"table": MODEL | {"where": "1 / (user_id - 6000) < 9"}}, "where: division by zero."),
    ],
)
def test_a_mistake_gets_one_sentence_and_changes_nothing(shop, nights, changes, sentence):
    output = shop.run({"adlift_studies": [STUDIES[0] | changes]}, fails=True)
    _, last = output.splitlines()
    assert last.startswith('adlift: study "spring": ')
    assert sentence in last
    assert shop.results() == nights.second
    assert list(shop.temporary.iterdir()) == []


def test_a_wrong_password_and_a_missing_right_get_one_sentence(shop, tmp_path):
    stranger = Shop(tmp_path, shop.target | {"password": "a wrong guess"})
    (line,) = stranger.call("check", fails=True).splitlines()
    assert line.startswith("adlift: cannot connect to PostgreSQL: ")
    assert "password authentication failed" in line
    assert "permission denied" in shop.call("check", "--schema", "not_mine", fails=True)


@pytest.mark.parametrize("password", ["314159265", "[314159265", "{{ 314159265"])
def test_a_broken_profile_is_not_quoted(tmp_path, monkeypatch, server, password):
    shop = Shop(tmp_path, {"type": "postgres", "schema": "a", **server})
    profile = (shop.folder / "profiles.yml").read_text()
    shop.write("profiles.yml", profile.replace(server["password"], password))
    monkeypatch.chdir(shop.folder)
    with pytest.raises(SystemExit, match="dbt cannot") as stop:
        main(["check"])
    assert "314159265" not in stop.value.code
