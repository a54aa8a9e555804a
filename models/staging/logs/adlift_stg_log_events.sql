-- One row per usable event of any log, with the three times that decide where it may count.
--   event_at   the time in the log; midnight for an event that has only a date
--   known_at   it is a feature of chances strictly after this, and as a chance its window opens here
--   occurs_at  it is an outcome of the windows that hold this
-- An event that has only a date is thus neither a feature nor an outcome of chances on its own day.
{{ config(enabled=adlift._is_needed('log'), materialized='view') }}

with dated_names as (
    select distinct
        log_name,
        event_name
    from {{ ref('adlift', 'adlift_stg_log_days') }}
    where has_only_dates
),

events as (
    select
        log_rows.*,
        log_rows.is_date or dated_names.log_name is not null as is_dated
    from {{ ref('adlift', 'adlift_stg_log_rows') }} as log_rows
    left join dated_names
        on log_rows.log_name = dated_names.log_name and log_rows.event_name = dated_names.event_name
    where log_rows.user_id is not null and log_rows.event_at is not null and not log_rows.is_repeated_event
)

select
    log_name,
    user_key,
    event_name,
    event_day,
    event_at,
    is_dated,
    amount,
    clicked,
    is_duplicate,
    is_new_moment,
    case
        when is_dated then midnight_after - 1
        -- An ad stamped just before its own page view must not look like that page's past.
        when log_name = 'impressions' then event_at + {{ adlift._log_design().clock_skew }}
        else event_at
    end as known_at,
    case when is_dated then event_at - 1 else event_at end as occurs_at
from events
