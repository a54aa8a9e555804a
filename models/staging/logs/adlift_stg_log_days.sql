-- One row per log, name and day: how many rows there are, and what is wrong with them.
-- Rows whose time cannot be read are under a NULL day.
--   deliveries  how many times the log holds every row of the day, as when a file came twice
--   slot        the unit to which the name's times are rounded, or 0. All activity shares one
-- Key: log_name, event_name, event_day.
{{ config(enabled=adlift._is_needed('log')) }}
{% set design, day = adlift._log_design(), adlift._duration(days=1) %}

with log_rows as (
    select
        log_rows.*,
        log_rows.user_id is not null and placeholders.user_key is null as has_id
    from {{ ref('adlift', 'adlift_stg_log_rows') }} as log_rows
    left join {{ ref('adlift', 'adlift_stg_log_ids') }} as placeholders
        on log_rows.user_key = placeholders.user_key and placeholders.is_dominant
),

days as (
    select
        log_name,
        event_name,
        event_day,
        sum(copies) as row_count,
        sum(case when has_id then 0 else copies end) as rows_without_id,
        sum(case when is_shared_event then copies else 0 end) as shared_event_rows,
        count(*) filter (where has_id and not is_repeated_event) as distinct_events,
        sum(case when has_id and not has_event_id then copies else 0 end) as unnumbered_rows,
        count(*) filter (where has_id and not has_event_id) as distinct_unnumbered_rows,
        coalesce(min(copies) filter (where has_id and not has_event_id), 1) as deliveries,
        count(*) filter (where is_revised) as revised_events,
        count(*) filter (where amount <> 0 or refunded <> 0) as rows_with_amount,
        count(*) filter (where amount < 0) as negative_rows,
        min(unreadable_time) as unreadable_time,
        max(case when is_date then midnight_after - 1 else event_at end) as last_known_at,
        -- Dates are often stored as timestamps. They give themselves away by all falling on midnight.
        min(case when midnight_after is not null then {{ day }} when event_at is not null then 0 end) > 0 as is_dated,
        min(case
            {% for slot in design.slots %}
                when event_at % {{ slot }} = 0 then {{ slot }}
            {% endfor %}
            when event_at is not null then 0
        end) as common_unit,
        count(distinct case when event_at % {{ design.slots[-1] }} = 0 then {{ adlift._hour_number('event_at') }} end) as round_hours
    from log_rows
    group by log_name, event_name, event_day
)

select
    *,
    cast(distinct_events - distinct_unnumbered_rows + unnumbered_rows / deliveries as bigint) as events,
    cast(unnumbered_rows / deliveries - distinct_unnumbered_rows as bigint) as duplicate_rows,
    cast(case
        when bool_and(is_dated) over one_clock then {{ day }}
        -- A mail sent at 9:30 sharp is not rounded. Rounding shows in times spread over the day.
        when max(round_hours) over one_clock >= {{ design.rounded_hours }} then min(common_unit) over one_clock
        else 0
    end as bigint) as slot
from days
window one_clock as (partition by log_name, case when log_name <> 'activity' then event_name end)
