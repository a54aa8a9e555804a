-- One row per comparison, user, outcome and moment that may fall in a counted window. In an experiment
-- a user's first impression is an outcome too.
-- Key: comparison_id, user_key, outcome, occurs_at.
{{ config(enabled=adlift._is_needed('log')) }}

with events as (
    select
        names.comparison_id,
        names.purpose,
        events.user_key,
        events.event_name as outcome,
        events.occurs_at,
        max(events.known_at) as known_at,
        min(events.event_at) as event_at,
        {{ adlift._count_of_orders('events.repeats') }} as conversions,
        {{ adlift._count_of_orders('case when events.amount is not null then events.repeats end') }} as conversions_with_amount,
        coalesce(sum(events.amount * events.repeats), 0) as amount
    from {{ ref('adlift', 'adlift_stg_log_events') }} as events
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names
        on events.log_name = names.log_name and events.event_name = names.event_name
    inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on names.comparison_id = periods.comparison_id
    where
        events.log_name in ('outcomes', 'audiences')
        and events.occurs_at >= periods.starts_at
        and events.occurs_at < periods.outcomes_until
    group by names.comparison_id, names.purpose, events.user_key, events.event_name, events.occurs_at
)

select
    events.comparison_id,
    events.user_key,
    events.outcome,
    events.occurs_at,
    events.known_at,
    events.event_at,
    events.conversions,
    events.conversions_with_amount,
    cast(events.amount as double) as amount,
    users.exposed_at,
    coalesce(events.known_at < users.exposure_moment, true) as precedes_exposure
from events
inner join {{ ref('adlift', 'adlift_int_log_users') }} as users
    on events.comparison_id = users.comparison_id and events.user_key = users.user_key
where users.is_at_risk and (events.purpose <> 'audience' or events.occurs_at = users.joined_at)
union all
select
    users.comparison_id,
    users.user_key,
    '(reached)' as outcome,
    users.exposed_at as occurs_at,
    users.exposed_at as known_at,
    users.exposed_at as event_at,
    1 as conversions,
    0 as conversions_with_amount,
    0 as amount,
    users.exposed_at,
    false as precedes_exposure
from {{ ref('adlift', 'adlift_int_log_users') }} as users
inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on users.comparison_id = periods.comparison_id
where periods.design = 'experiment' and users.is_at_risk and users.exposed_at is not null
