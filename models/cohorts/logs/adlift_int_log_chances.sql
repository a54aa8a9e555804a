-- One row per comparison and chance: a moment at which a user could have been served. A study of first
-- exposures ends a user's chances with theirs. An experiment has one for each user: the draw of its holdout.
-- adlift_int_log_arrivals explains its times.
-- Key: comparison_id, user_key, source_key, occasion, moment.
{{ config(enabled=adlift._is_needed('log')) }}
{% set columns = 'comparison_id, user_key, earliest, moment, time_zero, source_key, trigger_at, occasion, category' %}

with chances as (
    select {{ columns }}, true as is_exposed from {{ ref('adlift', 'adlift_int_log_exposed_chances') }}
    union all
    select {{ columns }}, false as is_exposed from {{ ref('adlift', 'adlift_int_log_triggered_chances') }}
    union all
    select {{ columns }}, false as is_exposed from {{ ref('adlift', 'adlift_int_log_ticks') }}
    union all
    select
        users.comparison_id,
        users.user_key,
        holdouts.untouched_until as earliest,
        holdouts.untouched_until as moment,
        periods.starts_at as time_zero,
        0 as source_key,
        null as trigger_at,
        null as occasion,
        null as category,
        not users.is_held_out as is_exposed
    from {{ ref('adlift', 'adlift_int_log_users') }} as users
    inner join {{ ref('adlift', 'adlift_int_log_holdouts') }} as holdouts on users.comparison_id = holdouts.comparison_id
    inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on users.comparison_id = periods.comparison_id
)

select
    chances.*,
    chances.time_zero < periods.counted_until and (periods.design = 'experiment' or coalesce(chances.time_zero <= users.joined_at, true)) as is_counted
from chances
inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on chances.comparison_id = periods.comparison_id
inner join {{ ref('adlift', 'adlift_int_log_users') }} as users
    on chances.comparison_id = users.comparison_id and chances.user_key = users.user_key
where
    users.is_at_risk
    and chances.time_zero >= periods.starts_at
    and chances.time_zero < periods.chances_until
    and (
        chances.is_exposed
        or periods.design <> 'exposure'
        or (coalesce(chances.time_zero < users.exposed_at, true) and coalesce(users.saw_base_at < chances.moment, true))
    )
