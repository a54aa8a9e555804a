models:
  - name: adlift_segments
    description: >
      One row for each study, arm, outcome, metric, segment and value: the doubly robust estimate
      within it, shown only where its own verdict allows.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_segments_grain
          arguments: {columns: [study, arm, outcome, metric, segment, segment_value]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - {name: metric, description: '{{ doc("adlift_metric") }}'}
      - name: segment
        description: "A column in the study's `segments`."
      - name: segment_value
        description: "Its value as text, a number's bin, `(missing)`, or `(other)` for the values that fewer than five sampled users have."
      - name: exposed_users
        description: "Exposed users in the segment; an estimate in a sampled study. NULL from 1 to 49, and where users were sampled by chance of exposure or by item."
      - name: control_users
        description: "Control users in the segment; an estimate in a sampled study. NULL from 1 to 49, and where users were sampled by chance of exposure or by item."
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
      - {name: verdict, description: '{{ doc("adlift_verdict") }}'}
      - {name: reason, description: '{{ doc("adlift_reason") }}'}
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
