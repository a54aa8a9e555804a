models:
  - name: adlift_chunks
    description: >
      One row for each study, arm, outcome, metric and chunk: the doubly robust estimate within a
      hash group of users, whatever the verdict. For a histogram; the headline is not their average.
      A portfolio has none.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_chunks_grain
          arguments: {columns: [study, arm, outcome, metric, chunk]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - {name: metric, description: '{{ doc("adlift_metric") }}'}
      - name: chunk
        description: "From 1 to the study's `chunks`."
      - {name: exposed_rate, description: '{{ doc("adlift_exposed_rate") }}'}
      - {name: control_rate, description: '{{ doc("adlift_control_rate") }}'}
      - {name: difference, description: '{{ doc("adlift_difference") }}'}
      - {name: amplifier, description: '{{ doc("adlift_amplifier") }}'}
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
