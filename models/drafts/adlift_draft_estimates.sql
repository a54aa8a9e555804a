-- One row for each study, arm, outcome, metric and estimator.
select
    comparisons.study,
    comparisons.arm,
    measures.outcome,
    measures.metric,
    effects.estimator,
    coalesce(tested.estimand, comparisons.estimand) as estimand,
    measures.is_null_outcome,
    {{ adlift._leading([
        'exposed_rate', 'control_rate', 'difference', 'difference_se', 'difference_low', 'difference_high', 'p_value', 'amplifier',
        'log_amplifier_se', 'amplifier_low', 'amplifier_high', 'exposed_effective_size', 'control_effective_size',
    ], 'effects') }}
    comparisons.run_id,
    {% for bound in ['', '_low', '_high'] %}
        case
            when coalesce(tested.estimand, comparisons.estimand) = 'treated' and not measures.is_null_outcome
                then effects.difference{{ bound }} * comparisons.reach
        end as incremental{{ bound }}{{ ',' if not loop.last }}
    {% endfor %}
from {{ ref('adlift', 'adlift_int_effects') }} as effects
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on effects.comparison_id = comparisons.comparison_id
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on effects.comparison_id = measures.comparison_id and effects.measure = measures.measure
left join {{ ref('adlift', 'adlift_int_comparisons') }} as tested on comparisons.tested_id = tested.comparison_id
