# Spark and PostgreSQL. They have an environment of their own, since pyspark needs an older pandas.
ENGINES_BIN := .venv-spark/bin

.PHONY: setup-spark run-spark test-spark test-postgres test-warehouses

setup-spark: .venv-spark/installed

.venv-spark/installed: pyproject.toml requirements-spark.lock
	$(PYTHON) -m venv .venv-spark
	$(ENGINES_BIN)/pip install --no-deps --requirement requirements-spark.lock --quiet
	$(ENGINES_BIN)/pip install --no-deps --editable . --quiet
	touch $@

run-spark: setup-spark
	$(ENGINES_BIN)/dbt build --target spark
	$(ENGINES_BIN)/adlift report --target spark --out report.html
	$(ENGINES_BIN)/adlift summary --target spark

test-spark: setup-spark
	$(ENGINES_BIN)/pytest tests/spark

test-postgres: setup-spark
	$(ENGINES_BIN)/pytest tests/postgres

# `adlift run` on PostgreSQL and the two emulators, each of which needs its own environment.
.venv-%-emulator/installed: requirements-%-emulator.lock
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --no-deps --requirement $< --quiet
	touch $@

.venv-warehouses/installed: pyproject.toml requirements-warehouses.lock
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --no-deps --requirement requirements-warehouses.lock --quiet
	$(@D)/bin/pip install --no-deps --editable . --quiet
	touch $@

test-warehouses: .venv-warehouses/installed .venv-snowflake-emulator/installed .venv-bigquery-emulator/installed
	tests/warehouses/on_loopback .venv-warehouses/bin/pytest tests/warehouses
