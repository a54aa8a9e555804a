models:
  - name: adlift_attribution
    description: >
      One row for each portfolio, outcome, conversion and placement that was seen in the window before it.
      The rows add up to the `incremental` of `(all)`. Placements whose figures are withheld have none.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_attribution_grain
          arguments: {columns: [study, outcome, user_id, event_at, arm]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - name: user_id
        description: "The user's id, as text."
      - name: event_at
        description: "When the conversion happened, in `adlift_timezone`."
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - name: conversions
        description: "The placement's share of the conversion. It is negative where the placement lowers the outcome."
      - name: value
        description: "The placement's share of its value."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
