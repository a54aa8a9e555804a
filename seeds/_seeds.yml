seeds:
  - name: adlift_demo_truth
    description: One row for each figure of the demo whose truth the simulator knows.
    config:
      enabled: "{{ project_name == 'adlift' and var('adlift_studies', none) is none }}"
      column_types: {study: string, arm: string, outcome: string, metric: string, true_amplifier: double, true_incremental: double}
