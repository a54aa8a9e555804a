-- One row for each comparison: its settings and its cohort.
--   reach          what turns a difference into a total
--   experiment_id  the comparison of its holdout
-- Key: comparison_id.
with sized as (
    select
        settings.*,
        {% for column in [
            'exposed_users', 'control_users', 'exposed_units', 'control_units', 'exposed_draw_rate', 'control_draw_rate',
            'impressions', 'first_day', 'last_day',
        ] %}
            cohorts.{{ column }},
        {% endfor %}
        cohorts.spend as cost,
        coalesce(settings.problem, cohorts.problem) as first_problem,
        case when settings.design <> 'total' and settings.tested_id is null then coalesce(cohorts.impressions, cohorts.exposed_units) end as size
    from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
    inner join {{ adlift._from_cohorts('cohorts', [
        'comparison_id', 'exposed_users', 'control_users', 'exposed_units', 'control_units',
        'exposed_draw_rate', 'control_draw_rate', 'impressions', 'is_idle', 'first_day', 'last_day', 'spend', 'problem',
    ]) }} as cohorts
        on settings.comparison_id = cohorts.comparison_id
    where not (settings.is_optional and cohorts.is_idle)
),

-- One amount for a study is shared among its arms.
priced as (
    select
        *,
        coalesce(arm_spend, study_spend * coalesce(size / nullif(1e0 * sum(size) over (partition by study), 0), 1)) as given_spend
    from sized
),

totalled as (
    select
        *,
        case
            when design <> 'total' then given_spend
            when count(given_spend) over one_study > 0 and count(coalesce(given_spend, cost) + size) over one_study = count(size) over one_study
                then sum(case when size is not null then coalesce(given_spend, cost) end) over one_study
        end as stated_spend
    from priced
    window one_study as (partition by study)
)

select
    {% for column in [
        'comparison_id', 'study_id', 'tested_id', 'study', 'arm', 'design', 'kind', 'estimand', 'learner', 'seed', 'chunks', 'window_days',
        'has_propensity', 'has_clicks', 'has_revenue', 'user_scores', 'is_scored', 'is_randomized', 'holdout_share', 'margin', 'currency',
        'settings_hash', 'package_version', 'run_id', 'run_at', 'exposed_users', 'control_users', 'exposed_units', 'control_units',
        'exposed_draw_rate', 'control_draw_rate', 'impressions', 'first_day', 'last_day',
    ] %}
        own.{{ column }},
    {% endfor %}
    own.first_problem as problem,
    experiments.comparison_id as experiment_id,
    case when own.design = 'exposure' then own.exposed_units else own.exposed_users end as reach,
    coalesce(tested.stated_spend, own.stated_spend, own.cost) as spend
from totalled as own
left join totalled as tested on own.tested_id = tested.comparison_id
left join totalled as experiments on own.comparison_id = experiments.tested_id
