-- One row per distinct usable event of any log, with the three times that decide where it may count.
--   event_at   the time in the log; the start of its slot, if times are rounded or only dates
--   known_at   it is a feature of chances strictly after this
--   occurs_at  it is an outcome of the windows that hold this
--   repeats    how many such events there were
-- A rounded event is thus neither a feature nor an outcome of chances inside its slot.
-- Key: none.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}
{% set day = adlift._duration(days=1) %}

with events as (
    select
        log_rows.*,
        days.deliveries,
        case when log_rows.is_date then {{ day }} else days.slot end as slot
    from {{ ref('adlift', 'adlift_stg_log_rows') }} as log_rows
    inner join {{ ref('adlift', 'adlift_stg_log_days') }} as days
        on log_rows.log_name = days.log_name and log_rows.event_name = days.event_name and log_rows.event_day = days.event_day
    left join {{ ref('adlift', 'adlift_stg_log_ids') }} as placeholders
        on log_rows.user_key = placeholders.user_key and placeholders.is_dominant
    where log_rows.user_id is not null and placeholders.user_key is null and not log_rows.is_repeated_event
)

select
    log_name,
    user_key,
    event_name,
    event_day,
    event_at,
    slot,
    amount,
    refunded,
    has_event_id,
    clicked,
    case
        when has_event_id or (log_name = 'activity' and slot = 0) then 1
        else cast(ceil(copies / deliveries) as integer)
    end as repeats,
    case slot when 0 then event_at when {{ day }} then midnight_after - 1 else event_at + slot - 1 end as known_at,
    case when slot = 0 then event_at else event_at - 1 end as occurs_at
from events
