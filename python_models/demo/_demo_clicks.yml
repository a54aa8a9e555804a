models:
  - name: adlift_demo_clicks
    description: One row for each user of the demo's simulated app campaign.
    config:
      enabled: "{{ project_name == 'adlift' and var('adlift_studies', none) is none }}"
