models:
  - name: adlift_lift
    description: >
      One row for each study, arm, outcome and metric. The table for dashboards: the experiment's answer or
      else the doubly robust estimate, shown only where the verdict allows.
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
        description: "`table`, `portfolio`, `uplift`, `synergy` or `audience_expansion`."
      - &estimand {name: estimand, description: '{{ doc("adlift_estimand") }}'}
      - &first_day
        name: first_day
        description: "The first day on which an exposure counted. NULL in a table study."
      - &last_day
        name: last_day
        description: "The last day on which an exposure counted. NULL in a table study."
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
        description: "`spend` over `incremental`, for an outcome that is not money. NULL unless the increment is positive."
      - &incremental_roas
        name: incremental_roas
        description: "`incremental` over `spend`, for a value. In a table study with `revenue`, only for those outcomes."
      - &window_days
        name: window_days
        description: "How long an exposure may act. NULL in a table study."
      - &impressions
        name: impressions
        description: "The impressions behind `incremental` and `spend`. NULL in a table study."
      - &last_touch
        name: last_touch
        description: "What last-touch attribution credits in the same window. NULL in a table study."
      - &evidence
        name: evidence
        description: "`randomized`; `tested`, where a null outcome passed with enough power to matter; or `untested`."
      - &currency
        name: currency
        description: "The study's `currency`."
      - &margin
        name: margin
        description: "The study's `margin`, where the outcome is money."
      - &incremental_roas_low
        name: incremental_roas_low
        description: "The lower end of the 95% interval of `incremental_roas`."
      - &incremental_roas_high
        name: incremental_roas_high
        description: "The upper end of the 95% interval of `incremental_roas`."
      - &profit
        name: profit
        description: "`incremental` times `margin`, less `spend`. Only where the outcome is money."
      - &profit_low
        name: profit_low
        description: "The lower end of the 95% interval of `profit`."
      - &profit_high
        name: profit_high
        description: "The upper end of the 95% interval of `profit`."
      - &breakeven_share
        name: breakeven_share
        description: "The share of `incremental` that must be real for the spend to pay. NULL unless that is positive."
      - &decision
        name: decision
        description: "`cut` if `profit_high` is below 0. `keep` if `profit_low` is above 0 and, unless randomized, `breakeven_share` is under a half. Otherwise `test`. NULL without a `profit`."
      - &selection
        name: selection
        description: >
          `smart_cheating` where the naive amplifier is significantly above the adjusted one, since the
          ads went to likely converters; `hard_users` where it is significantly below; else `neutral`.
          NULL where the adjusted figures are, in a portfolio, and where exposure was randomized.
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
      - *window_days
      - *impressions
      - *last_touch
      - *evidence
      - *currency
      - *margin
      - *incremental_roas_low
      - *incremental_roas_high
      - *profit
      - *profit_low
      - *profit_high
      - *breakeven_share
      - *decision
      - *selection
      - *verdict
      - *reason
      - *run_id
      - {name: run_at, description: "When the run started, in UTC."}
      - {name: package_version, description: The version of adlift that computed the row.}
      - {name: settings_hash, description: "A hash of the study's settings, which changes when they do."}
      - {name: format_version, description: "The version of this table's format: 1."}
