models:
  - name: adlift_before_after
    description: >
      One row for each log study, arm, outcome, metric and side of the exposure. The groups should match before it.
      In a portfolio this is the effect of one more impression, with all later ones as they came.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_before_after_grain
          arguments: {columns: [study, arm, outcome, metric, period]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - {name: metric, description: '{{ doc("adlift_metric") }}'}
      - name: period
        description: "`before` or `after` the exposure, each one window long. Refunds lower only the value after."
      - name: exposed_rate
        description: "The mean outcome of the exposed."
      - name: control_rate
        description: "That of comparable users who were not."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
