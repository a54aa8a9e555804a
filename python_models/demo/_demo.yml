models:
  - name: adlift_demo_users
    description: One row for each user of the demo's simulated campaigns.
    config:
      enabled: "{{ project_name == 'adlift' and var('adlift_studies', none) is none }}"
