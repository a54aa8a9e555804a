models:
  - name: adlift_test_plan
    description: >
      One row for each study, arm, outcome, metric, share and length of a holdout that could be run next.
      In logs, `converters` has none, except in an audience study.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_test_plan_grain
          arguments: {columns: [study, arm, outcome, metric, holdout_share, test_days]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - {name: metric, description: '{{ doc("adlift_metric") }}'}
      - name: holdout_share
        description: "The share of all who could be served that the test withholds."
      - name: test_days
        description: "How long the holdout is kept and outcomes are counted. NULL for a table study, whose test is one more campaign like it."
      - name: detectable_lift
        description: "The lift, as `amplifier` less 1, that the test finds with 80% power at the 5% level."
      - name: detectable_incremental
        description: "The same as an increment: what the ad would add during the test if nobody were held out."
      - name: forgone
        description: "What the holdout would go without, if the study's figure is right. NULL where that is withheld."
      - name: would_settle
        description: "Whether the test could tell the study's figure from breaking even or, without money, from no effect. NULL where that figure is withheld."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
