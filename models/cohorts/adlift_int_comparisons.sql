-- One row for each comparison: its settings and its cohort.
-- Key: comparison_id.
with cohorts as (
    select * from {{ adlift._from_cohorts('cohorts', [
        'comparison_id', 'exposed_users', 'control_users', 'exposed_units', 'control_units',
        'exposed_draw_rate', 'control_draw_rate', 'first_day', 'last_day', 'spend', 'problem',
    ]) }} as either_sort
)

select
    {% for column in [
        'comparison_id', 'study', 'arm', 'kind', 'estimand', 'learner', 'seed', 'chunks', 'has_propensity', 'has_clicks', 'user_scores',
        'settings_hash', 'package_version', 'run_id', 'run_at',
    ] %}
        settings.{{ column }},
    {% endfor %}
    cohorts.exposed_users,
    cohorts.control_users,
    cohorts.exposed_units,
    cohorts.control_units,
    cohorts.exposed_draw_rate,
    cohorts.control_draw_rate,
    cohorts.first_day,
    cohorts.last_day,
    coalesce(settings.problem, cohorts.problem) as problem,
    -- A log study works out its own spend. One amount for a table study is shared among its arms.
    case
        when settings.kind <> 'table' then cohorts.spend
        else coalesce(
            settings.arm_spend,
            settings.study_spend * (cohorts.exposed_units / nullif(1e0 * sum(cohorts.exposed_units) over (partition by settings.study), 0))
        )
    end as spend
from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
inner join cohorts on settings.comparison_id = cohorts.comparison_id
