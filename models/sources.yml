sources:
  - name: adlift
    description: >
      The result tables that `adlift run` publishes to PostgreSQL, Snowflake and BigQuery. On DuckDB
      and Spark they are models of this package, which you `ref`.
    schema: "{{ env_var('ADLIFT_SCHEMA', target.schema) }}"
    config:
      enabled: "{{ target.type in ['postgres', 'snowflake', 'bigquery'] }}"
    tables:
      - name: adlift_attribution
      - name: adlift_attrition
      - name: adlift_balance
      - name: adlift_before_after
      - name: adlift_checks
      - name: adlift_chunks
      - name: adlift_click_strata
      - name: adlift_contrasts
      - name: adlift_distributions
      - name: adlift_estimates
      - name: adlift_lift
      - name: adlift_lift_history
      - name: adlift_models
      - name: adlift_overlap
      - name: adlift_response
      - name: adlift_segments
      - name: adlift_selection
      - name: adlift_test_plan
      - name: adlift_uplift_curve
      - name: adlift_user_scores
