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
      - &study {name: study, description: '{{ doc("adlift_study") }}'}
      - &arm {name: arm, description: '{{ doc("adlift_arm") }}'}
      - &outcome {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - &metric {name: metric, description: '{{ doc("adlift_metric") }}'}
      - &kind
        name: kind
        description: "`table`, `uplift`, `synergy` or `audience_expansion`."
      - &estimand {name: estimand, description: '{{ doc("adlift_estimand") }}'}
      - &first_day
        name: first_day
        description: "The first day on which a first exposure counted. NULL in a table study."
      - &last_day
        name: last_day
        description: "The last day on which a first exposure counted. NULL in a table study."
      - &exposed_users {name: exposed_users, description: '{{ doc("adlift_exposed_users") }}'}
      - &control_users {name: control_users, description: '{{ doc("adlift_control_users") }}'}
      - &exposed_rate {name: exposed_rate, description: '{{ doc("adlift_exposed_rate") }}'}
      - &control_rate {name: control_rate, description: '{{ doc("adlift_control_rate") }}'}
      - &naive_amplifier {name: naive_amplifier, description: '{{ doc("adlift_naive_amplifier") }}'}
      - &amplifier {name: amplifier, description: '{{ doc("adlift_amplifier") }}'}
      - &amplifier_low {name: amplifier_low, description: '{{ doc("adlift_amplifier_low") }}'}
      - &amplifier_high {name: amplifier_high, description: '{{ doc("adlift_amplifier_high") }}'}
      - &difference {name: difference, description: '{{ doc("adlift_difference") }}'}
      - &difference_low {name: difference_low, description: '{{ doc("adlift_difference_low") }}'}
      - &difference_high {name: difference_high, description: '{{ doc("adlift_difference_high") }}'}
      - &p_value {name: p_value, description: '{{ doc("adlift_p_value") }}'}
      - &incremental {name: incremental, description: '{{ doc("adlift_incremental") }}'}
      - &incremental_low {name: incremental_low, description: '{{ doc("adlift_incremental_low") }}'}
      - &incremental_high {name: incremental_high, description: '{{ doc("adlift_incremental_high") }}'}
      - &e_value {name: e_value, description: '{{ doc("adlift_e_value") }}'}
      - &e_value_bound {name: e_value_bound, description: '{{ doc("adlift_e_value_bound") }}'}
      - &spend
        name: spend
        description: "Money spent on the exposure of this arm."
      - &cost_per_incremental
        name: cost_per_incremental
        description: "`spend` over `incremental`, for converters and conversions. NULL unless the increment is positive."
      - &incremental_roas
        name: incremental_roas
        description: "`incremental` over `spend`, for value. NULL unless the increment is positive."
      - &selection
        name: selection
        description: >
          `smart_cheating` where the naive amplifier is significantly above the adjusted one, since the
          ads went to likely converters; `hard_users` where it is significantly below; else `neutral`.
          NULL where the adjusted figures are.
      - &verdict {name: verdict, description: '{{ doc("adlift_verdict") }}'}
      - &reason {name: reason, description: '{{ doc("adlift_reason") }}'}
      - &run_id {name: run_id, description: '{{ doc("adlift_run_id") }}'}

  - name: adlift_lift_history
    description: >
      One row for each finished run and row of adlift_lift that it computed. Rows are never changed
      or removed.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_lift_history_grain
          arguments: {columns: [run_id, study, arm, outcome, metric]}
    columns:
      - *study
      - *arm
      - *outcome
      - *metric
      - *kind
      - *estimand
      - *first_day
      - *last_day
      - *exposed_users
      - *control_users
      - *exposed_rate
      - *control_rate
      - *naive_amplifier
      - *amplifier
      - *amplifier_low
      - *amplifier_high
      - *difference
      - *difference_low
      - *difference_high
      - *p_value
      - *incremental
      - *incremental_low
      - *incremental_high
      - *e_value
      - *e_value_bound
      - *spend
      - *cost_per_incremental
      - *incremental_roas
      - *selection
      - *verdict
      - *reason
      - *run_id
      - {name: run_at, description: "When the run started, in UTC."}
      - {name: package_version, description: The version of adlift that computed the row.}
      - {name: settings_hash, description: "A hash of the study's settings, which changes when they do."}
      - {name: format_version, description: "The version of this table's format: 1."}
