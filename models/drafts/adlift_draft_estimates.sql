-- One row for each study, arm, outcome, metric and estimator.
select
    comparisons.study,
    comparisons.arm,
    measures.outcome,
    measures.metric,
    estimates.estimator,
    comparisons.estimand,
    measures.is_null_outcome,
    estimates.exposed_rate,
    estimates.control_rate,
    estimates.difference,
    estimates.difference_se,
    estimates.difference_low,
    estimates.difference_high,
    estimates.p_value,
    estimates.amplifier,
    estimates.log_amplifier_se,
    estimates.amplifier_low,
    estimates.amplifier_high,
    estimates.exposed_effective_size,
    estimates.control_effective_size,
    comparisons.run_id
from {{ ref('adlift', 'adlift_int_estimates') }} as estimates
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
    on estimates.comparison_id = comparisons.comparison_id
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on estimates.comparison_id = measures.comparison_id and estimates.measure = measures.measure
