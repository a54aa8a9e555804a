# Spark and PostgreSQL. They have an environment of their own, since pyspark needs an older pandas.
ENGINES_BIN := .venv-spark/bin

.PHONY: setup-spark run-spark test-spark test-postgres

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
