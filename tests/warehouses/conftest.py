"""A real PostgreSQL server and two emulators, on loopback, and a user's dbt project for each."""

import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness.project import ROOT
from tests.postgres.conftest import cursor, server
from tests.warehouses.shop import Shop

__all__ = ["cursor", "server"]

# Some kernels put idle tunnels into every namespace.
if {name for _, name in socket.if_nameindex()} - {"lo", "sit0", "tunl0", "ip6tnl0"}:
    pytest.exit("These tests may see no network but loopback: call make test-warehouses.", 1)


@contextmanager
def emulator(name, *arguments):
    """Yields its port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    python = ROOT / f".venv-{name}-emulator/bin/python"
    launcher = Path(__file__).with_name(f"{name}_emulator.py")
    with subprocess.Popen([python, launcher, *arguments, "--port", str(address[1])]) as process:
        try:
            for _ in range(3000):
                with socket.socket() as client:
                    if client.connect_ex(address) == 0 or process.poll() is not None:
                        break
                time.sleep(0.1)
            yield address[1]
        finally:
            process.kill()


@pytest.fixture(scope="session")
def postgres(tmp_path_factory, server):
    target = {"type": "postgres", "schema": "analytics", "retries": 0, **server}
    return Shop(tmp_path_factory.mktemp("postgres"), target)


@pytest.fixture(scope="session")
def snowflake(tmp_path_factory):
    with emulator("snowflake", "--server") as port:
        target = {"type": "snowflake", "host": "127.0.0.1", "port": port, "protocol": "http"}
        target |= {"account": "anonymous", "user": "anonymous", "password": "not-a-password"}
        target |= {"database": "shop", "schema": "analytics"}
        yield Shop(tmp_path_factory.mktemp("snowflake"), target)


@pytest.fixture(scope="session")
def bigquery(tmp_path_factory):
    with emulator("bigquery", "serve", "--dialect", "bigquery") as port:
        target = {"type": "bigquery", "method": "oauth-secrets", "token": "not-a-token"}
        target |= {"api_endpoint": f"http://127.0.0.1:{port}"}
        target |= {"project": "shop", "dataset": "analytics"}
        yield Shop(tmp_path_factory.mktemp("bigquery"), target)
