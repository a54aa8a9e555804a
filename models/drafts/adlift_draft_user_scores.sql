-- One row for each study with user scores, arm, user, item and outcome.
{{ config(materialized='adlift_view') }}
{% set effect = "case when verdicts.verdict in ('pass', 'warn') then scores.effect end" %}

select
    comparisons.study,
    comparisons.arm,
    scores.user_id,
    scores.item,
    plans.outcome,
    scores.is_new,
    {{ adlift._finite('scores.propensity') }} as propensity,
    {% for column in ['tcvr', 'cvr', 'effect', 'share_a', 'share_b', 'share_c', 'share_d', 'share_e'] %}
        case when verdicts.verdict in ('pass', 'warn') then scores.{{ column }} end as {{ column }},
    {% endfor %}
    case
        when not scores.is_new or verdicts.verdict not in ('pass', 'warn') then null
        when max({{ effect }}) over one_user <= 0 then '(none)'
        else max_by(comparisons.arm, {{ effect }}) over one_user
    end as best_arm,
    comparisons.run_id
from {{ ref('adlift', 'adlift_int_scores') }} as scores
inner join {{ ref('adlift', 'adlift_int_score_plans') }} as plans
    on scores.comparison_id = plans.comparison_id and scores.measure = plans.measure
inner join {{ ref('adlift', 'adlift_int_verdicts') }} as verdicts
    on scores.comparison_id = verdicts.comparison_id and scores.measure = verdicts.measure
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
    on scores.comparison_id = comparisons.comparison_id
where scores.user_id is not null
window one_user as (partition by comparisons.study_id, scores.measure, scores.unit_id)
