models:
  - name: adlift_lift
    description: >
      One row for each study, arm, outcome and metric. The table for dashboards: the doubly robust
      estimate, shown only where the verdict allows.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_lift_grain
          arguments: {columns: [study, arm, outcome, metric]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - {name: metric, description: '{{ doc("adlift_metric") }}'}
      - name: kind
        description: "`table`, `uplift`, `synergy` or `audience_expansion`."
      - {name: estimand, description: '{{ doc("adlift_estimand") }}'}
      - name: first_day
        description: "The first day on which a first exposure counted. NULL in a table study."
      - name: last_day
        description: "The last day on which a first exposure counted. NULL in a table study."
      - {name: exposed_users, description: '{{ doc("adlift_exposed_users") }}'}
      - {name: control_users, description: '{{ doc("adlift_control_users") }}'}
      - {name: exposed_rate, description: '{{ doc("adlift_exposed_rate") }}'}
      - {name: control_rate, description: '{{ doc("adlift_control_rate") }}'}
      - {name: naive_amplifier, description: '{{ doc("adlift_naive_amplifier") }}'}
      - {name: amplifier, description: '{{ doc("adlift_amplifier") }}'}
      - {name: amplifier_low, description: '{{ doc("adlift_amplifier_low") }}'}
      - {name: amplifier_high, description: '{{ doc("adlift_amplifier_high") }}'}
      - {name: difference, description: '{{ doc("adlift_difference") }}'}
      - {name: difference_low, description: '{{ doc("adlift_difference_low") }}'}
      - {name: difference_high, description: '{{ doc("adlift_difference_high") }}'}
      - {name: p_value, description: '{{ doc("adlift_p_value") }}'}
      - {name: incremental, description: '{{ doc("adlift_incremental") }}'}
      - {name: incremental_low, description: '{{ doc("adlift_incremental_low") }}'}
      - {name: incremental_high, description: '{{ doc("adlift_incremental_high") }}'}
      - {name: e_value, description: '{{ doc("adlift_e_value") }}'}
      - {name: e_value_bound, description: '{{ doc("adlift_e_value_bound") }}'}
      - name: spend
        description: "Money spent on the exposure of this arm."
      - name: cost_per_incremental
        description: "`spend` over `incremental`, for converters and conversions. NULL unless the increment is positive."
      - name: incremental_roas
        description: "`incremental` over `spend`, for value. NULL unless the increment is positive."
      - name: selection
        description: >
          `smart_cheating` where the naive amplifier is significantly above the adjusted one, since the
          ads went to likely converters; `hard_users` where it is significantly below; else `neutral`.
          NULL where the adjusted figures are.
      - {name: verdict, description: '{{ doc("adlift_verdict") }}'}
      - {name: reason, description: '{{ doc("adlift_reason") }}'}
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
