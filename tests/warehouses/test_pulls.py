"""What comes out of a real PostgreSQL server."""

import datetime as dt
import math
from decimal import Decimal

import pyarrow.parquet as pq
import pytest

from adlift.remote import postgres as client
from adlift.simulation import write
from adlift.terminal import CommandError
from tests.warehouses.shop import assert_same_results

CASES = {
    "array['', null, 'NULL', e'\\ufeffa\\r\\n\"b\",', '\\.']": [
        "",
        None,
        "NULL",
        '\ufeffa\r\n"b",',
        "\\.",
    ],
    "array[e'\\ufeffa']": ["\ufeffa"],
    "array[null, null]::int[]": [None, None],
    "array[1.5, 'NaN']::numeric(4, 2)[]": [Decimal("1.50"), None],
    "array[9007199254740993, 1.0, 'NaN']::numeric[]": [2**53 + 1, 1, None],
    "array[18446744073709551615.0, 7]::numeric[]": ["18446744073709551615", "7"],
    "array[1 / 3.0, 2]::numeric[]": [1 / 3, 2.0],
    "array[0.1::float8 + 0.2, '-infinity', 5e-324]": [0.1 + 0.2, -math.inf, 5e-324],
    "array['2026-03-02', 'infinity', '0044-03-15 BC']::date[]": [dt.date(2026, 3, 2), None, None],
    "array['2026-03-01 12:00:00.000001+05:30', '-infinity']::timestamptz[]": [
        dt.datetime(2026, 3, 1, 6, 30, 0, 1, dt.UTC),
        None,
    ],
    "array['9999-12-31 23:59:59']::timestamp[]": [dt.datetime(9999, 12, 31, 23, 59, 59)],
    "array['{\"a\": 1}']::jsonb[]": ['{"a": 1}'],
}


@pytest.mark.parametrize("values", CASES)
def test_values_arrive_whole_whatever_the_sessions_settings(postgres, values):
    source = f'(select unnest({values}) as "a ""b"" %s") as given'
    with postgres.connected() as remote:
        remote.execute(
            "set datestyle = German; set timezone = 'Asia/Tokyo'; set extra_float_digits = -3"
        )
        with remote.reading():
            found = remote.collect(source, remote.fields(source))
    assert found.to_pydict() == {'a "b" %s': CASES[values]}


def test_rows_come_in_batches_and_a_cut_stream_is_an_error(postgres, tmp_path, monkeypatch):
    monkeypatch.setattr(client, "BATCH_BYTES", 1000)
    monkeypatch.setattr("adlift.remote.interface.ROW_GROUP_BYTES", 10_000)
    file, source = tmp_path / "rows.parquet", "generate_series(1, 20000) as n"
    with postgres.connected() as remote:
        fields = remote.fields(source)
        assert remote.download(source, fields, file) == 20_000
        assert pq.read_table(file)["n"].to_pylist() == list(range(1, 20_001))
        assert pq.read_metadata(file).num_row_groups > 10
        cut = f"{source} where n < 15000 or pg_terminate_backend(pg_backend_pid())"
        with pytest.raises(CommandError, match="cut"), remote.explaining("cut"), remote.reading():
            remote.download(cut, fields, file)


def test_all_inputs_are_of_one_moment_and_a_where_cannot_write(postgres, cursor):
    cursor.execute("create table growing as select 1 as n; create sequence counter")
    with postgres.connected() as remote, remote.reading():
        fields = remote.fields("growing")
        cursor.execute("insert into growing values (2)")
        assert remote.collect("growing", fields).to_pydict() == {"n": [1]}
        with pytest.raises(CommandError, match="read-only"), remote.explaining("failed"):
            remote.collect("growing where nextval('counter') > 0", fields)


def test_the_stores_portfolio_equals_the_run_on_files(postgres, tmp_path):
    on_files = write("store", tmp_path, 3000).variables
    in_warehouse = dict(on_files)
    for var, relation in on_files.items():
        if var != "adlift_studies":
            in_warehouse[var] = postgres.load(var.removeprefix("adlift_"), relation["path"])
    postgres.run(in_warehouse)
    assert_same_results(postgres.results(), postgres.run_on_files(on_files))
