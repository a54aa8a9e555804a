"""`adlift run` and `adlift check`: the dbt project on embedded DuckDB, and what goes around it."""
