-- One row per series and day. A series is a whole log, with no event_name, or an outcome that a study names.
-- Key: log_name, event_name, event_day.
{{ config(materialized='adlift_view') }}
{% if not adlift._is_needed('log') %}
{{ adlift._no_rows("'' as log_name, '' as event_name, current_date as event_day, 0 as volume") }}
{% else %}

with days as (
    select
        *,
        events + rows_without_id as volume,
        case when is_dated and slot > 0 then {{ adlift._end_of_day('event_day') }} - 1 else last_known_at + greatest(slot - 1, 0) end as ends_at
    from {{ ref('adlift', 'adlift_stg_log_days') }}
    where event_day is not null
)

select
    log_name,
    cast(null as string) as event_name,
    event_day,
    cast(sum(volume) as bigint) as volume,
    max(ends_at) as last_known_at
from days
group by log_name, event_day

union all

select
    log_name,
    event_name,
    event_day,
    cast(volume as bigint) as volume,
    ends_at as last_known_at
from days
where log_name = 'outcomes' and event_name in (select names.event_name from {{ ref('adlift', 'adlift_stg_log_names') }} as names)
{% endif %}
