-- One row for each study, arm, outcome and metric: the best estimate where it can be believed, and its worth.
{% set bounds = ['', '_low', '_high'] %}

with lifts as (
    select
        comparisons.study,
        comparisons.arm,
        measures.outcome,
        measures.metric,
        comparisons.kind,
        comparisons.estimand,
        shown.first_day,
        shown.last_day,
        comparisons.window_days,
        shown.exposed_users,
        shown.control_users,
        headlines.impressions,
        headlines.exposed_rate,
        headlines.control_rate,
        naive.amplifier as naive_amplifier,
        headlines.last_touch,
        {{ adlift._effect_columns('headlines', 'headlines.reach') }}
        headlines.spend,
        comparisons.currency,
        case when not shown.is_randomized and headlines.difference is not null then selection_bias.selection end as selection,
        headlines.evidence,
        headlines.verdict,
        headlines.reason,
        comparisons.run_id,
        case when measures.is_money then comparisons.margin end as margin,
        -- Until `revenue` says which outcomes are money, any number may be.
        measures.is_money or (measures.metric = 'value' and not comparisons.has_revenue) as has_return
    from {{ ref('adlift', 'adlift_int_headlines') }} as headlines
    inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
        on headlines.comparison_id = measures.comparison_id and headlines.measure = measures.measure
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on headlines.comparison_id = comparisons.comparison_id
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as shown on headlines.shown_id = shown.comparison_id
    left join {{ ref('adlift', 'adlift_int_estimates') }} as naive
        on headlines.comparison_id = naive.comparison_id and headlines.measure = naive.measure and naive.estimator = 'naive'
    left join {{ ref('adlift', 'adlift_int_selection_bias') }} as selection_bias
        on headlines.comparison_id = selection_bias.comparison_id and headlines.measure = selection_bias.measure
),

valued as (
    select
        *,
        {% for bound in bounds %}
            case when has_return then incremental{{ bound }} / nullif(spend, 0) end as incremental_roas{{ bound }},
            incremental{{ bound }} * margin - spend as profit{{ bound }},
        {% endfor %}
        case when not has_return and incremental > 0 then spend / incremental end as cost_per_incremental,
        case when incremental > 0 then spend / (incremental * margin) end as breakeven_share
    from lifts
)

select
    {{ adlift._leading([
        'study', 'arm', 'outcome', 'metric', 'kind', 'estimand', 'first_day', 'last_day', 'exposed_users', 'control_users', 'exposed_rate',
        'control_rate', 'naive_amplifier', 'amplifier', 'amplifier_low', 'amplifier_high', 'difference', 'difference_low', 'difference_high',
        'p_value', 'incremental', 'incremental_low', 'incremental_high', 'e_value', 'e_value_bound', 'spend', 'cost_per_incremental',
        'incremental_roas', 'selection', 'verdict', 'reason', 'run_id', 'window_days', 'impressions', 'last_touch', 'evidence', 'currency',
        'margin', 'incremental_roas_low', 'incremental_roas_high', 'profit', 'profit_low', 'profit_high', 'breakeven_share',
    ]) }}
    case
        when profit_high < 0 then 'cut'
        when profit_low > 0 and (evidence = 'randomized' or breakeven_share < 0.5) then 'keep'
        when profit is not null then 'test'
    end as decision
from valued
