models:
  - name: adlift_demo_events
    description: One row for each user and event of the demo's simulated log.
    config:
      enabled: "{{ project_name == 'adlift' and var('adlift_studies', none) is none }}"
