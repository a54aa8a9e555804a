name: adlift
version: 0.3.0
require-dbt-version: [">=1.12.0", "<2.0.0"]
profile: adlift

model-paths: [models, python_models]
test-paths: [tests/dbt]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

models:
  adlift:
    +materialized: adlift_table
    +schema: adlift_work
    # Elsewhere only the macros are of use: studies need Python models.
    +enabled: "{{ target.type in ['duckdb', 'adlift_spark'] }}"
    results:
      +materialized: adlift_result
      +schema: null

seeds:
  adlift:
    +schema: adlift_work
