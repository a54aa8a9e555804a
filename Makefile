PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup run test test-install lint lock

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
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-install: setup
	$(BIN)/pytest -m install

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	ADLIFT_DATABASE=:memory: $(BIN)/sqlfluff lint models tests/dbt

# Needs uv.
lock:
	uv pip compile pyproject.toml --extra duckdb --extra gci --group dev --universal \
		--python-version 3.11 --no-header --no-annotate --quiet --output-file requirements.lock
