-- One row per comparison and user who ever saw the placement: the chance at which they first did.
-- An impression belongs to the page view beside it. Any other is a tick: a chance off the logged pages.
{{ config(enabled=adlift._is_needed('log')) }}
{% set design = adlift._log_design() %}

with events as (
    select * from {{ ref('adlift', 'adlift_stg_log_events') }}
),

impressions as (
    select
        names.comparison_id,
        events.user_key,
        events.event_at,
        events.event_day,
        events.is_dated,
        events.known_at,
        row_number() over (
            partition by names.comparison_id, events.user_key order by events.event_at, events.known_at
        ) as position_for_user,
        max(
            case when events.event_at >= periods.starts_at and events.event_at < periods.ends_at then 1 else 0 end
        ) over (partition by names.comparison_id, events.user_key) = 1 as is_reached_in_period
    from events
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names
        on events.event_name = names.event_name and names.purpose = 'placement'
    inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on names.comparison_id = periods.comparison_id
    where events.log_name = 'impressions'
),

first_impressions as (
    select * from impressions
    where position_for_user = 1
),

pages as (
    select
        first_impressions.comparison_id,
        first_impressions.user_key,
        activity.event_at,
        activity.known_at,
        activity.event_name,
        row_number() over (
            partition by first_impressions.comparison_id, first_impressions.user_key
            order by abs(activity.event_at - first_impressions.event_at), activity.event_at
        ) as nearness
    from first_impressions
    inner join {{ ref('adlift', 'adlift_stg_log_events') }} as activity
        on first_impressions.user_key = activity.user_key
    where
        activity.log_name = 'activity'
        and activity.is_new_moment
        and case
            when activity.is_dated then activity.event_day = first_impressions.event_day
            when first_impressions.is_dated then false
            else first_impressions.event_at - activity.event_at between -{{ design.clock_skew }} and {{ design.ad_delay }}
        end
)

select
    first_impressions.comparison_id,
    first_impressions.user_key,
    first_impressions.is_reached_in_period,
    pages.event_name as category,
    pages.user_key is null as is_tick,
    coalesce(pages.event_at, first_impressions.event_at) as event_at,
    coalesce(
        pages.known_at,
        case when first_impressions.is_dated then first_impressions.known_at else first_impressions.event_at end
    ) as time_zero
from first_impressions
left join pages
    on
        first_impressions.comparison_id = pages.comparison_id
        and first_impressions.user_key = pages.user_key
        and pages.nearness = 1
