-- One row per comparison and user: when they could be exposed, and the first rule that leaves them out.
-- A `user_step` leaves out the whole user. A `timing_step` leaves out only their exposure, and their
-- earlier chances may still be controls. An experiment judges users only by what the ad cannot have changed.
-- Key: comparison_id, user_key.
{{ config(enabled=adlift._is_needed('log')) }}
{% set step, is_held_out = adlift._log_steps(), adlift._element('attributes.holdouts', 'periods.holdout_slot') %}

with ids as (
    select * from {{ ref('adlift', 'adlift_stg_log_ids') }}
    where not is_dominant
),

first_events as (
    select
        user_key,
        min(known_at) as known_at
    from {{ ref('adlift', 'adlift_stg_log_events') }}
    group by user_key
),

bases as (
    select
        names.comparison_id,
        arrivals.user_key,
        min(arrivals.time_zero) as saw_base_at
    from {{ ref('adlift', 'adlift_int_log_arrivals') }} as arrivals
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names on arrivals.placement = names.event_name and names.purpose = 'on_top_of'
    group by names.comparison_id, arrivals.user_key
),

entries as (
    select
        names.comparison_id,
        events.user_key,
        min(events.occurs_at) as joined_at
    from {{ ref('adlift', 'adlift_stg_log_events') }} as events
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names on events.event_name = names.event_name and names.purpose = 'audience'
    where events.log_name = 'audiences'
    group by names.comparison_id, events.user_key
),

judged as (
    select
        periods.comparison_id,
        periods.design,
        ids.user_key,
        coalesce({{ is_held_out }}, false) as is_held_out,
        exposures.time_zero as exposed_at,
        bases.saw_base_at,
        entries.joined_at,
        case
            when ids.users_rows > 0 and user_list.is_complete then periods.starts_at - 1
            else first_events.known_at
        end as known_at,
        case
            when not coalesce(attributes.is_eligible, not periods.has_eligibility) then {{ step.not_eligible }}
            when periods.design <> 'experiment' and {{ is_held_out }} then {{ step.held_out }}
            when exposures.time_zero < periods.starts_at then {{ step.exposed_earlier }}
            when
                periods.kind = 'synergy'
                and not coalesce(bases.saw_base_at < coalesce(holdouts.untouched_until, least(exposures.moment, periods.ends_at)), false)
                then {{ step.no_base }}
            when entries.joined_at < coalesce(holdouts.untouched_until, periods.starts_at) then {{ step.in_audience }}
        end as user_step,
        case
            when periods.design = 'experiment' then null
            when entries.joined_at < exposures.time_zero then {{ step.in_audience }}
            when exposures.time_zero >= periods.ends_at then {{ step.exposed_later }}
            when exposures.time_zero >= periods.counted_until then {{ step.unfinished }}
        end as timing_step,
        exposures.earliest as exposure_moment,
        exposures.source_key is null and exposures.moment is not null as is_tick
    from {{ ref('adlift', 'adlift_int_log_periods') }} as periods
    cross join ids
    cross join {{ ref('adlift', 'adlift_stg_log_user_list') }} as user_list
    left join first_events on ids.user_key = first_events.user_key
    left join {{ ref('adlift', 'adlift_stg_log_attributes') }} as attributes
        on periods.study_id = attributes.study_id and ids.user_key = attributes.user_key
    left join {{ ref('adlift', 'adlift_int_log_holdouts') }} as holdouts on periods.comparison_id = holdouts.comparison_id
    left join {{ ref('adlift', 'adlift_int_log_exposures') }} as exposures
        on periods.comparison_id = exposures.comparison_id and ids.user_key = exposures.user_key
    left join bases on periods.comparison_id = bases.comparison_id and ids.user_key = bases.user_key
    left join entries on periods.comparison_id = entries.comparison_id and ids.user_key = entries.user_key
),

strangers as (
    select
        *,
        is_tick and design in ('exposure', 'impressions') and not coalesce(known_at < exposure_moment, false) as is_stranger
    from judged
)

select
    comparison_id,
    user_key,
    exposed_at,
    exposure_moment,
    saw_base_at,
    joined_at,
    known_at,
    is_held_out,
    user_step is null and not (is_stranger and design = 'exposure') as is_at_risk,
    coalesce(user_step, case when is_stranger then {{ step.unknown }} end, timing_step) as step
from strangers
