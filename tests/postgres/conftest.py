"""A throwaway PostgreSQL server on loopback, and a user's dbt project that installs adlift."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg2
import pytest
import yaml

from harness.project import DBT, ROOT


def server_programs():
    """Debian keeps them off the PATH."""
    found = shutil.which("pg_ctl") or max(
        Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=""
    )
    if not found:
        pytest.fail("These tests need a PostgreSQL server: install one, with pg_ctl on the PATH.")
    return Path(found).resolve().parent


@pytest.fixture(scope="session")
def server():
    """The arguments with which to connect."""
    programs = server_programs()
    # PostgreSQL refuses to run as root, and no other user may enter pytest's own folders.
    owner = "postgres" if os.geteuid() == 0 else None
    password = secrets.token_hex()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        host, port = probe.getsockname()

    with tempfile.TemporaryDirectory() as folder:

        def call(program, *arguments):
            command = [programs / program, "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=owner, check=True)

        if owner:
            shutil.chown(folder, owner)
        Path(folder, "password").write_text(password)
        call(
            "initdb", "--username=adlift", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"
        )
        options = f"-h {host} -p {port} -k '' -F"
        call("pg_ctl", "start", "--wait", "--log=server.log", f"--options={options}")
        try:
            yield {
                "host": host,
                "port": port,
                "user": "adlift",
                "password": password,
                "dbname": "postgres",
            }
        finally:
            call("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture(scope="session")
def cursor(server):
    connection = psycopg2.connect(**server)
    connection.autocommit = True
    yield connection.cursor()
    connection.close()


@pytest.fixture(scope="session")
def folder(tmp_path_factory, server):
    folder = tmp_path_factory.mktemp("shop")
    targets = {
        "postgres": {"type": "postgres", "schema": "public", **server},
        "duckdb": {"type": "duckdb", "path": str(folder / "shop.duckdb")},
    }
    for name, content in {
        "dbt_project": {
            "name": "shop",
            "profile": "shop",
            "flags": {"send_anonymous_usage_stats": False},
            "models": {"+materialized": "table"},
        },
        "packages": {"packages": [{"local": str(ROOT)}]},
        "profiles": {"shop": {"target": "postgres", "outputs": targets}},
    }.items():
        (folder / f"{name}.yml").write_text(yaml.safe_dump(content))
    (folder / "models").mkdir()
    return folder


@pytest.fixture(scope="session")
def dbt(folder):
    def call(*arguments, fails=False):
        done = subprocess.run([DBT, *arguments], cwd=folder, capture_output=True, text=True)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stdout

    call("deps")
    return call
