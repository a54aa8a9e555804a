-- One row per comparison and counted exposed user: the placement's impressions inside their window or, in
-- a portfolio or an experiment, on its days. Spend is summed here, so that it covers the same users and
-- time as the increment.
-- Key: comparison_id, user_key.
{{ config(enabled=adlift._is_needed('log')) }}

select
    users.comparison_id,
    users.user_key,
    cast(sum(events.repeats) as bigint) as impressions,
    cast(sum(case when events.amount is null then 0 else events.repeats end) as bigint) as impressions_with_cost,
    sum(events.amount * events.repeats) as cost,
    min(events.event_at) filter (where events.clicked) as first_click_at
from {{ ref('adlift', 'adlift_int_log_users') }} as users
inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on users.comparison_id = periods.comparison_id
inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names
    on users.comparison_id = names.comparison_id and names.purpose = 'placement'
inner join {{ ref('adlift', 'adlift_stg_log_events') }} as events
    on users.user_key = events.user_key and names.event_name = events.event_name
where
    users.is_at_risk
    and not users.is_held_out
    and events.log_name = 'impressions'
    and case
        when periods.design = 'exposure' then users.step is null and events.occurs_at < users.exposed_at + periods.window_length
        else events.known_at >= periods.starts_at and events.known_at < periods.served_until
    end
group by users.comparison_id, users.user_key
