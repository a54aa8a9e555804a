models:
  - name: adlift_attrition
    description: >
      One row for each study and step: who was left out, and by which rule. A table study with an
      item counts rows.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_attrition_grain
          arguments: {columns: [study, step]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - name: step
        description: "The order in which the rules apply, except that in logs a holdout is set aside right after the ineligible. Step 0 is the input."
      - name: rule
        description: "Whom this step leaves out."
      - name: users_dropped
        description: "Users left out by this rule."
      - name: users_left
        description: "Users left after this rule."
      - name: exposed_dropped
        description: "The exposed whom this rule leaves out. In logs some may stay as controls, so this can exceed `users_dropped`."
      - name: exposed_left
        description: "The exposed among `users_left`."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
