-- One row for each study, arm, outcome, metric, segment and value. A cell is judged as a study is, by
-- its overlap, effective size, events and rates, and never fares better than its study.
{% set cell = ['comparison_id', 'measure', 'cell_id'] %}

with judged as (
    select
        segments.*,
        verdicts.verdict,
        verdicts.reason,
        verdicts.withholds_totals,
        {{ adlift._threshold('segment_size', 'fail') }} as least_users
    from {{ ref('adlift', 'adlift_int_segments') }} as segments
    inner join {{ ref('adlift', 'adlift_int_cell_verdicts') }} as verdicts on {{ adlift._same_group(cell, 'segments', 'verdicts') }}
)

select
    comparisons.study,
    comparisons.arm,
    measures.outcome,
    measures.metric,
    features.feature as segment,
    judged.segment_value,
    {% for arm in ['exposed', 'control'] %}
        cast(case
            when judged.{{ arm }}_sampled between 1 and judged.least_users - 1 then null
            when comparisons.{{ arm }}_draw_rate >= 1 then judged.{{ arm }}_sampled
            -- A sample of units tells how many users there are only if each user is one unit.
            when comparisons.{{ arm }}_units = comparisons.{{ arm }}_users then round(judged.{{ arm }}_units)
        end as bigint) as {{ arm }}_users,
    {% endfor %}
    believed.exposed_rate,
    believed.control_rate,
    case
        when judged.verdict <> 'not_estimable' and judged.exposed_total >= 0 and judged.control_total > 0
            then (judged.exposed_total / judged.exposed_units) / (judged.control_total / judged.control_units)
    end as naive_amplifier,
    {{ adlift._effect_columns('believed', "case when comparisons.estimand = 'treated' and not judged.withholds_totals then judged.exposed_units end") }}
    judged.verdict,
    judged.reason,
    comparisons.run_id
from judged
left join judged as believed on {{ adlift._same_group(cell, 'judged', 'believed') }} and judged.verdict in ('pass', 'warn')
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on judged.comparison_id = comparisons.comparison_id
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on judged.comparison_id = measures.comparison_id and judged.measure = measures.measure
inner join {{ ref('adlift', 'adlift_int_features') }} as features
    on judged.comparison_id = features.comparison_id and judged.slot = features.slot and features.feature_type = 'segment'
