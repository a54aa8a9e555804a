models:
  - name: adlift_user_scores
    description: >
      One row for each study with `user_scores`, arm, user, item and outcome, controls included, and for
      each user of `score`. Each user is scored by models fitted on other users.
      Only `propensity` is given where the verdict is `fail`.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_user_scores_grain
          arguments: {columns: [study, arm, user_id, item, outcome, is_new]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - name: user_id
        description: "The user's id, as text."
      - name: item
        description: "The advertised item; in a log study, the placement. NULL for a table study without `item`."
      - {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - name: is_new
        description: "True for a user of `score`, false for one of the study itself."
      - name: best_arm
        description: "For a user of `score`, the believed arm with the largest `effect`, or `(none)` if no arm's is positive."
      - name: propensity
        description: "The chance of exposure; in a log study, at the one moment that stands for the user."
      - name: tcvr
        description: "With click groups, the chance that the user is persuaded: `share_d`. Otherwise `effect`."
      - name: cvr
        description: "With click groups, the chance of a click and then a conversion. Otherwise the expected outcome when exposed."
      - name: effect
        description: "The expected outcome when exposed minus when not. It can be negative, and it includes any effect without a click."
      - name: share_a
        description: "The chance of being among those who neither click nor convert. NULL without click groups."
      - name: share_b
        description: "The chance of being among those who convert without a click, ad or no ad. NULL without click groups."
      - name: share_c
        description: "The chance of being among those who click but do not convert. NULL without click groups."
      - name: share_d
        description: "The chance of being among those who click and convert, and would not have converted without the ad. NULL without click groups."
      - name: share_e
        description: "The chance of being among those who click and convert, but would have converted anyway. NULL without click groups."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
