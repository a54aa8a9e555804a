models:
  - name: adlift_estimates
    description: >
      One row for each study, arm, outcome, metric and estimator, null outcomes included. For the
      analyst: figures stay here whatever the verdict.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_estimates_grain
          arguments: {columns: [study, arm, outcome, metric, estimator]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - {name: metric, description: '{{ doc("adlift_metric") }}'}
      - name: estimator
        description: "`naive` (no adjustment), `ipw` (weighted by propensity), `doubly_robust` (weighted, with an outcome model; in a portfolio, the g-estimate) or `holdout` (the experiment)."
      - {name: estimand, description: '{{ doc("adlift_estimand") }}'}
      - name: is_null_outcome
        description: "Whether the study lists this outcome as one that the ad cannot cause."
      - {name: exposed_rate, description: '{{ doc("adlift_exposed_rate") }}'}
      - {name: control_rate, description: '{{ doc("adlift_control_rate") }}'}
      - {name: difference, description: '{{ doc("adlift_difference") }}'}
      - name: difference_se
        description: "The standard error of `difference`."
      - {name: difference_low, description: '{{ doc("adlift_difference_low") }}'}
      - {name: difference_high, description: '{{ doc("adlift_difference_high") }}'}
      - {name: p_value, description: '{{ doc("adlift_p_value") }}'}
      - {name: amplifier, description: '{{ doc("adlift_amplifier") }}'}
      - name: log_amplifier_se
        description: "The standard error of the amplifier's logarithm."
      - {name: amplifier_low, description: '{{ doc("adlift_amplifier_low") }}'}
      - {name: amplifier_high, description: '{{ doc("adlift_amplifier_high") }}'}
      - {name: incremental, description: '{{ doc("adlift_incremental") }}'}
      - {name: incremental_low, description: '{{ doc("adlift_incremental_low") }}'}
      - {name: incremental_high, description: '{{ doc("adlift_incremental_high") }}'}
      - name: exposed_effective_size
        description: "How many equally weighted units the exposed are worth. NULL for a holdout and for a portfolio's effects."
      - name: control_effective_size
        description: "How many equally weighted units the controls are worth. NULL for a holdout and for a portfolio's effects."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
