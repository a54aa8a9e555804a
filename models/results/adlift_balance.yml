models:
  - name: adlift_balance
    description: >
      One row for each study, arm, feature and level: how alike the groups are, before and after
      weighting. A large study is read from a sample.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_balance_grain
          arguments: {columns: [study, arm, feature, level]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - {name: feature, description: '{{ doc("adlift_feature") }}'}
      - name: level
        description: "A label's level, tested against all its others. `(other)` pools rare levels and `(missing)` is a missing label or number. NULL for a number, which is tested where it is present."
      - name: is_constant
        description: "Whether the feature has a single value, or none."
      - name: status
        description: "What the balance check makes of this row: `pass`, `warn`, `fail` or `not_evaluated`."
      - name: exposed_mean_before
        description: "The mean among the exposed, or a level's share of them, before weighting."
      - name: exposed_mean_after
        description: "The mean among the exposed, or a level's share of them, after weighting."
      - name: control_mean_before
        description: "The mean among the controls, or a level's share of them, before weighting."
      - name: control_mean_after
        description: "The mean among the controls, or a level's share of them, after weighting."
      - name: std_mean_diff_before
        description: "The difference of the means over the root of the groups' average variance, before weighting."
      - name: std_mean_diff_after
        description: "The difference of the means over the root of the groups' average variance, after weighting."
      - name: mean_z_before
        description: "The difference of the means over its standard error, before weighting."
      - name: mean_z_after
        description: "The difference of the means over its standard error, after weighting."
      - name: mean_p_before
        description: "The two-sided p-value of the mean test, before weighting."
      - name: mean_p_after
        description: "The two-sided p-value of the mean test, after weighting."
      - name: rank_effect_before
        description: "The chance that an exposed unit has a larger value than a control, ties as half (0.5 is balance), before weighting."
      - name: rank_effect_after
        description: "The chance that an exposed unit has a larger value than a control, ties as half (0.5 is balance), after weighting."
      - name: rank_z_before
        description: "The Mann-Whitney-Wilcoxon statistic, corrected for ties, before weighting."
      - name: rank_z_after
        description: "The Mann-Whitney-Wilcoxon statistic, corrected for ties, after weighting."
      - name: rank_p_before
        description: "The two-sided p-value of the rank test, from a variance that allows for weights related to the feature, before weighting."
      - name: rank_p_after
        description: "The two-sided p-value of the rank test, from a variance that allows for weights related to the feature, after weighting."
      - name: rank_imbalance_before
        description: "The rank effect as a standardised difference, which the balance check judges, before weighting."
      - name: rank_imbalance_after
        description: "The rank effect as a standardised difference, which the balance check judges, after weighting."
      - name: mean_z_reduction
        description: "The percentage by which weighting reduced the size of `mean_z`. Negative where it grew."
      - name: rank_z_reduction
        description: "The percentage by which weighting reduced the size of `rank_z`. Negative where it grew."
      - name: exposed_units
        description: "The exposed units that were read."
      - name: control_units
        description: "The control units that were read."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
