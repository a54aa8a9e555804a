-- One row per comparison, user, outcome and moment that may fall in a counted window.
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
        -- Rows of one exact moment that have no event_id are the lines of one order.
        {% set is_line = 'events.slot = 0 and not events.has_event_id' %}
        {% for name, repeats in {
            'conversions': 'events.repeats',
            'conversions_with_amount': 'case when events.amount is not null then events.repeats end',
        }.items() %}
            cast(
                coalesce(sum({{ repeats }}) filter (where not ({{ is_line }})), 0) + coalesce(max({{ repeats }}) filter (where {{ is_line }}), 0) as bigint
            ) as {{ name }},
        {% endfor %}
        coalesce(sum(events.amount * events.repeats), 0) as amount
    from {{ ref('adlift', 'adlift_stg_log_events') }} as events
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names
        on events.log_name = names.log_name and events.event_name = names.event_name
    inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on names.comparison_id = periods.comparison_id
    where
        events.log_name in ('outcomes', 'audiences')
        and events.occurs_at >= periods.starts_at
        and events.occurs_at < periods.chances_until
    group by names.comparison_id, names.purpose, events.user_key, events.event_name, events.occurs_at
)

select
    events.comparison_id,
    events.user_key,
    events.outcome,
    events.occurs_at,
    events.known_at,
    events.conversions,
    events.conversions_with_amount,
    cast(events.amount as double) as amount,
    users.exposed_at,
    coalesce(events.known_at < users.exposure_moment, true) as precedes_exposure
from events
inner join {{ ref('adlift', 'adlift_int_log_users') }} as users
    on events.comparison_id = users.comparison_id and events.user_key = users.user_key
where users.is_at_risk and (events.purpose <> 'audience' or events.occurs_at = users.joined_at)
