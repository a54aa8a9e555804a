PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
BIN := .venv/bin
COMPILE := uv pip compile --universal --python-version $(PYTHON_VERSION) --upgrade --no-header --no-annotate --quiet
# Only `dbt --use-v2-parser` calls that parser, and its install downloads a binary, which closed networks refuse.
LOCK := $(COMPILE) pyproject.toml --no-emit-package dbt-core-experimental-parser

.PHONY: setup run test test-slow test-install lint benchmark lock

setup: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --no-deps --requirement requirements.lock --quiet
	$(BIN)/pip install --no-deps --editable . --quiet
	touch $@

run: setup
	$(BIN)/dbt build
	$(BIN)/adlift report --out report.html
	$(BIN)/adlift summary

test: setup
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

test-slow: setup
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "slow and not install"

test-install: setup
	$(BIN)/pytest -m install

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	ADLIFT_DATABASE=:memory: $(BIN)/sqlfluff lint models tests/dbt

# The peers are not locked, but may not move what is.
benchmark: setup
	$(BIN)/pip install --upgrade "pip>=25.1" --quiet
	$(BIN)/pip install --group peers --constraint requirements.lock --quiet
	$(BIN)/python -m benchmarks.peers

# Needs uv.
lock:
	$(LOCK) --extra duckdb --extra gci --group dev --output-file requirements.lock
	$(LOCK) --extra duckdb --extra spark --group engines --output-file requirements-spark.lock
	$(LOCK) --extra postgres --extra snowflake --extra bigquery --group warehouses --output-file requirements-warehouses.lock
	$(COMPILE) --group snowflake-emulator --output-file requirements-snowflake-emulator.lock
	$(COMPILE) --group bigquery-emulator --output-file requirements-bigquery-emulator.lock

include engines.mk
