-- One row for each study with user scores, arm, user, item and outcome.
{{ config(materialized='adlift_view') }}

select
    comparisons.study,
    comparisons.arm,
    scores.user_id,
    scores.item,
    plans.outcome,
    scores.propensity,
    {% for column in ['tcvr', 'cvr', 'effect', 'share_a', 'share_b', 'share_c', 'share_d', 'share_e'] %}
        case when verdicts.verdict in ('pass', 'warn') then scores.{{ column }} end as {{ column }},
    {% endfor %}
    comparisons.run_id
from {{ ref('adlift', 'adlift_int_scores') }} as scores
inner join {{ ref('adlift', 'adlift_int_score_plans') }} as plans
    on scores.comparison_id = plans.comparison_id and scores.measure = plans.measure
inner join {{ ref('adlift', 'adlift_int_verdicts') }} as verdicts
    on scores.comparison_id = verdicts.comparison_id and scores.measure = verdicts.measure
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
    on scores.comparison_id = comparisons.comparison_id
where scores.user_id is not null
