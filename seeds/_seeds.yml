seeds:
  - name: adlift_demo_truth
    description: One row for each study and outcome of the demo, with the amplifier that the simulator put in.
    config:
      enabled: "{{ project_name == 'adlift' and var('adlift_studies', none) is none }}"
      column_types: {study: string, outcome: string, true_amplifier: double}
