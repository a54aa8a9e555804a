models:
  - name: adlift_checks
    description: >
      One row for each study, arm, check and subject: what the verdicts rest on.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_checks_grain
          arguments: {columns: [study, arm, check_name, subject, outcome, metric]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - name: check_name
        description: "Which check this is. docs/checks.md and the pages that it links to describe them."
      - name: subject
        description: "The feature, group, outcome or log that was checked. NULL where there is none. A check of a holdout has `holdout`, or `holdout: ` and its subject."
      - name: outcome
        description: "The outcome whose verdict this row bears on. NULL where it judges the whole arm."
      - name: metric
        description: "The metric whose verdict this row bears on. NULL where it judges the whole arm."
      - name: value
        description: "What the check measured."
      - name: threshold
        description: "The limit behind the status. For a pass, the first limit that `value` could breach."
      - name: status
        description: "`pass`, `warn`, `fail` or `not_evaluated`. A value past its threshold passes if chance can explain it."
      - name: message
        description: "What happened and what to try. NULL for a pass, except that `timing` and `rounded_times` always say what was found."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
