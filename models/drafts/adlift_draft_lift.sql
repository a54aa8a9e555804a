-- One row for each study, arm, outcome and metric: the doubly robust estimate, where it can be believed.
{% set spend = '(case when not verdicts.withholds_money then comparisons.spend end)' %}

with believed as (
    select
        estimates.*,
        -- Only the effect on the treated says what the campaign, as it ran, added.
        case when comparisons.estimand = 'treated' and not verdicts.withholds_totals then comparisons.exposed_units end as reach
    from {{ ref('adlift', 'adlift_int_estimates') }} as estimates
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
        on estimates.comparison_id = comparisons.comparison_id
    inner join {{ ref('adlift', 'adlift_int_verdicts') }} as verdicts
        on estimates.comparison_id = verdicts.comparison_id and estimates.measure = verdicts.measure
    where estimates.estimator = 'doubly_robust' and verdicts.verdict in ('pass', 'warn')
)

select
    comparisons.study,
    comparisons.arm,
    measures.outcome,
    measures.metric,
    comparisons.kind,
    comparisons.estimand,
    comparisons.first_day,
    comparisons.last_day,
    comparisons.exposed_users,
    comparisons.control_users,
    believed.exposed_rate,
    believed.control_rate,
    naive.amplifier as naive_amplifier,
    {{ adlift._effect_columns('believed', 'believed.reach') }}
    {{ spend }} as spend,
    case
        when measures.metric <> 'value' and believed.difference > 0
            then {{ spend }} / (believed.difference * believed.reach)
    end as cost_per_incremental,
    case
        when measures.metric = 'value' and believed.difference > 0
            then believed.difference * believed.reach / nullif({{ spend }}, 0)
    end as incremental_roas,
    selection_bias.selection,
    verdicts.verdict,
    verdicts.reason,
    comparisons.run_id
from {{ ref('adlift', 'adlift_int_measures') }} as measures
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
    on measures.comparison_id = comparisons.comparison_id
inner join {{ ref('adlift', 'adlift_int_verdicts') }} as verdicts
    on measures.comparison_id = verdicts.comparison_id and measures.measure = verdicts.measure
left join {{ ref('adlift', 'adlift_int_estimates') }} as naive
    on measures.comparison_id = naive.comparison_id and measures.measure = naive.measure and naive.estimator = 'naive'
left join believed
    on measures.comparison_id = believed.comparison_id and measures.measure = believed.measure
left join {{ ref('adlift', 'adlift_int_selection_bias') }} as selection_bias
    on believed.comparison_id = selection_bias.comparison_id and believed.measure = selection_bias.measure
where not measures.is_null_outcome
