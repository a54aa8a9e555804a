-- One row per comparison and user: when they could be exposed, and the first rule that leaves them out.
-- A `user_step` leaves out the whole user. A `timing_step` leaves out only their exposure, and their
-- earlier chances may still be controls.
{{ config(enabled=adlift._is_needed('log')) }}
{% set step = adlift._log_steps() %}

with ids as (
    select * from {{ ref('adlift', 'adlift_stg_log_ids') }}
),

first_events as (
    select
        user_key,
        min(known_at) as known_at
    from {{ ref('adlift', 'adlift_stg_log_events') }}
    group by user_key
),

-- A list that was itself drawn from the logs would vouch for users before they had turned up.
user_list as (
    select
        sum(activity_rows) = 0
        or count(*) filter (where activity_rows + impressions_rows + outcomes_rows + audiences_rows = 0)
        >= 0.01 * count(*) filter (where users_rows > 0) as predates_logs
    from ids
),

milestones as (
    select
        names.comparison_id,
        events.user_key,
        min(case when names.purpose = 'on_top_of' then events.known_at end) as saw_base_at,
        min(case when names.purpose = 'audience' then events.occurs_at end) as joined_at
    from {{ ref('adlift', 'adlift_stg_log_events') }} as events
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names
        on events.log_name = names.log_name and events.event_name = names.event_name
    where names.purpose in ('on_top_of', 'audience')
    group by names.comparison_id, events.user_key
),

judged as (
    select
        periods.comparison_id,
        ids.user_key,
        exposures.time_zero as exposed_at,
        milestones.saw_base_at,
        milestones.joined_at,
        case
            when ids.users_rows > 0 and user_list.predates_logs then periods.starts_at - 1
            else first_events.known_at
        end as known_at,
        case
            when ids.is_dominant then {{ step.dominant }}
            when not coalesce(attributes.is_eligible, not periods.has_eligibility) then {{ step.not_eligible }}
            when exposures.time_zero < periods.starts_at then {{ step.exposed_earlier }}
            when
                periods.kind = 'synergy'
                and not coalesce(milestones.saw_base_at < least(exposures.event_at, periods.ends_at), false)
                then {{ step.no_base }}
            when milestones.joined_at < periods.starts_at then {{ step.in_audience }}
        end as user_step,
        case
            when milestones.joined_at < exposures.time_zero then {{ step.in_audience }}
            when exposures.time_zero >= periods.ends_at then {{ step.exposed_later }}
            when exposures.time_zero >= periods.counted_until then {{ step.unfinished }}
        end as timing_step,
        exposures.is_tick,
        exposures.event_at as exposure_event_at
    from {{ ref('adlift', 'adlift_int_log_periods') }} as periods
    cross join ids
    cross join user_list
    left join first_events on ids.user_key = first_events.user_key
    left join {{ ref('adlift', 'adlift_stg_log_attributes') }} as attributes
        on periods.comparison_id = attributes.comparison_id and ids.user_key = attributes.user_key
    left join {{ ref('adlift', 'adlift_int_log_exposures') }} as exposures
        on periods.comparison_id = exposures.comparison_id and ids.user_key = exposures.user_key
    left join milestones
        on periods.comparison_id = milestones.comparison_id and ids.user_key = milestones.user_key
),

strangers as (
    select
        *,
        coalesce(is_tick and not coalesce(known_at < exposure_event_at, false), false) as is_stranger
    from judged
)

select
    comparison_id,
    user_key,
    exposed_at,
    saw_base_at,
    joined_at,
    known_at,
    user_step is null and not is_stranger as is_at_risk,
    coalesce(user_step, case when is_stranger then {{ step.unknown }} end, timing_step) as step
from strangers
