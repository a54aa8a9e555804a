-- One row per log, name and day: how many rows there are, and what is wrong with them.
-- Rows whose time cannot be read are under a NULL day.
{{ config(enabled=adlift._is_needed('log')) }}

with days as (
    select
        log_name,
        event_name,
        event_day,
        count(*) as row_count,
        count(*) filter (where user_id is null) as rows_without_id,
        count(*) filter (where is_duplicate) as duplicate_rows,
        count(*) filter (where is_repeated_event) as repeated_event_rows,
        count(*) filter (where is_shared_event) as shared_event_rows,
        count(*) filter (where midnight_after is null and event_at is not null) as timed_rows,
        count(*) filter (where amount <> 0) as rows_with_amount,
        count(*) filter (where amount < 0) as negative_rows,
        min(unreadable_time) as unreadable_time,
        max(case when is_date then midnight_after - 1 else event_at end) as last_known_at
    from {{ ref('adlift', 'adlift_stg_log_rows') }}
    group by log_name, event_name, event_day
)

select
    *,
    -- Dates are often stored as timestamps. They give themselves away by all falling on midnight.
    sum(timed_rows) over (
        partition by log_name, case when log_name <> 'activity' then event_name end
    ) = 0 as has_only_dates
from days
