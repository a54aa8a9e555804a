-- One row per comparison and rule. A user whose exposure is left out may stay as a control, so a rule
-- can drop more of the exposed than it drops users.
-- Key: comparison_id, step.
{{ config(enabled=adlift._is_needed('log')) }}
{% set step = adlift._log_steps() %}

with rules (step, rule) as (
    values
    (0, 'users in the logs')
    {%- for rule in adlift._log_rules().values() %},
    ({{ loop.index }}, '{{ rule }}')
    {%- endfor %}
),

tallies as (
    select
        users.comparison_id,
        case
            when periods.design <> 'exposure' then case when not users.is_at_risk then users.step end
            when members.user_key is null then coalesce(users.step, {{ step.no_chance }})
        end as user_step,
        users.step as exposed_step,
        count(*) as users,
        count(users.exposed_at) as exposed
    from {{ ref('adlift', 'adlift_int_log_users') }} as users
    inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on users.comparison_id = periods.comparison_id
    left join {{ ref('adlift', 'adlift_int_log_members') }} as members
        on users.comparison_id = members.comparison_id and users.user_key = members.user_key
    group by users.comparison_id, user_step, users.step

    union all

    select
        periods.comparison_id,
        {{ step.no_id }} as user_step,
        {{ step.no_id }} as exposed_step,
        sum(days.rows_without_id) as users,
        sum(days.rows_without_id) filter (where names.purpose = 'placement') as exposed
    from {{ ref('adlift', 'adlift_int_log_periods') }} as periods
    cross join {{ ref('adlift', 'adlift_stg_log_days') }} as days
    left join {{ ref('adlift', 'adlift_stg_log_names') }} as names
        on periods.comparison_id = names.comparison_id and days.log_name = names.log_name and days.event_name = names.event_name
    group by periods.comparison_id
)

select
    periods.comparison_id,
    rules.step,
    rules.rule,
    {% for group, its_step in {'users': 'tallies.user_step', 'exposed': 'tallies.exposed_step'}.items() %}
        cast(coalesce(sum(tallies.{{ group }}) filter (where {{ its_step }} = rules.step), 0) as bigint) as {{ group }}_dropped,
        cast(coalesce(sum(tallies.{{ group }}) filter (where coalesce({{ its_step }} > rules.step, true)), 0) as bigint)
            as {{ group }}_left{{ ',' if not loop.last }}
    {% endfor %}
from {{ ref('adlift', 'adlift_int_log_periods') }} as periods
cross join rules
left join tallies on periods.comparison_id = tallies.comparison_id
where
    (rules.step <> {{ step.no_base }} or periods.kind = 'synergy')
    and (rules.step <> {{ step.in_audience }} or periods.kind = 'audience_expansion')
    and (rules.step <> {{ step.held_out }} or periods.holdout_slot is not null)
    and (rules.step not in ({{ step.exposed_earlier }}, {{ step.no_chance }}) or periods.design = 'exposure')
group by periods.comparison_id, rules.step, rules.rule
