models:
  - name: adlift_selection
    description: >
      One row for each study, arm, outcome, group and bin of the probability of belonging to that
      group. Odds that rise among the exposed and fall among the controls show smart cheating; the
      reverse shows hard users. A portfolio has none.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_selection_grain
          arguments: {columns: [study, arm, outcome, group_name, bin]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - name: group_name
        description: "`exposed` or `control`."
      - name: bin
        description: "The tenth of the group, from 1 to 10 by rising probability. Tied probabilities share a bin, which leaves others empty."
      - name: group_probability
        description: "The bin's mean probability of belonging to its group: the propensity, or 1 minus it."
      - name: units
        description: "The users in the bin, or in a log study the chances. An estimate in a sampled study."
      - name: success_rate
        description: "The share of the units whose outcome is not zero."
      - name: success_odds
        description: "Units whose outcome is not zero over those whose outcome is. NULL if all succeed."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
