models:
  - name: adlift_contrasts
    description: >
      One row for each study, outcome, metric and ordered pair of arms or placements whose figures are both shown.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_contrasts_grain
          arguments: {columns: [study, outcome, metric, arm, other_arm]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - {name: metric, description: '{{ doc("adlift_metric") }}'}
      - name: other_arm
        description: "The arm that it is compared with."
      - name: difference
        description: "The arm's `difference` in adlift_lift less the other's: how much more it does for each user whom it reaches."
      - name: difference_low
        description: "The lower end of the 95% interval of `difference`."
      - name: difference_high
        description: "The upper end of the 95% interval of `difference`."
      - name: return_difference
        description: "How much more it adds for each unit of spend. NULL unless both have a spend."
      - name: return_difference_low
        description: "The lower end of the 95% interval of `return_difference`."
      - name: return_difference_high
        description: "The upper end of the 95% interval of `return_difference`."
      - name: p_value
        description: "Two-sided, against a `difference` of zero. It is not adjusted for the number of pairs."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
