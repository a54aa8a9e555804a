-- One row per event log: its typical day, and the last moment in it once stray future dates are ignored.
{{ config(enabled=adlift._is_needed('log')) }}

with days as (
    select
        log_name,
        event_day,
        sum(row_count) as row_count,
        max(case when has_only_dates then {{ adlift._end_of_day('event_day') }} - 1 else last_known_at end)
            as last_known_at
    from {{ ref('adlift', 'adlift_stg_log_days') }}
    where event_day is not null
    group by log_name, event_day
),

tails as (
    select
        *,
        {{ adlift._days_between('lag(event_day) over (partition by log_name order by event_day)', 'event_day') }}
            as gap_days,
        sum(row_count) over (partition by log_name order by event_day desc)
        / cast(sum(row_count) over (partition by log_name) as double) as share_from_here
    from days
),

-- Whatever follows a silence is stray if it is a sliver of the log, or the lesser part after a year.
breaks as (
    select
        *,
        max(
            case
                when gap_days > 7 and share_from_here < 0.01 then 1
                when gap_days > 365 and share_from_here <= 0.5 then 1
                else 0
            end
        ) over (partition by log_name order by event_day) = 1 as is_stray
    from tails
),

typical as (
    select
        log_name,
        -- The size of the day that holds the average row, which a scatter of stray days cannot move.
        exp(sum(row_count * ln(row_count)) / sum(row_count)) as typical_rows
    from breaks
    where not is_stray
    group by log_name
)

select
    breaks.log_name,
    typical.typical_rows,
    max(breaks.last_known_at) as last_known_at
from breaks
inner join typical on breaks.log_name = typical.log_name
where not breaks.is_stray and breaks.row_count >= 0.02 * typical.typical_rows
group by breaks.log_name, typical.typical_rows
