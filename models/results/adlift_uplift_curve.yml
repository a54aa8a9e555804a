models:
  - name: adlift_uplift_curve
    description: >
      One row for each study with `user_scores` or `score`, arm, outcome, ranking and twentieth of the target
      group: what reaching only the best-ranked users would add. A study that fails, or whose totals are withheld, has no rows.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_uplift_curve_grain
          arguments: {columns: [study, arm, outcome, ranking, share_reached]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - name: ranking
        description: "The column of `adlift_user_scores` that users are ranked by, highest first: `tcvr` or `cvr`."
      - name: share_reached
        description: "The share of the target group reached, from 0.05 to 1. For the estimand `treated` that group is the exposed."
      - name: users_reached
        description: "How many users that is. For the estimand `overlap`, their summed weight."
      - name: incremental
        description: "Converters, or value, gained by reaching them: a doubly robust estimate from their outcomes, not a sum of scores."
      - {name: incremental_low, description: "The lower end of the 95% interval of `incremental`."}
      - {name: incremental_high, description: "The upper end of the 95% interval of `incremental`."}
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
