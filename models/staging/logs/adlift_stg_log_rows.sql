-- One row per distinct row of any event log, with each order's lines and refunds gathered.
-- Key: none.
{{ config(enabled=adlift._is_needed('log')) }}
{% set columns = 'log_name, user_id, user_key, event_name, event_at, event_day, midnight_after, is_date, unreadable_time, amount, clicked, copies' %}

select
    {{ columns }},
    event_id is not null as has_event_id,
    is_repeated_event,
    is_shared_event,
    false as is_revised,
    cast(null as double) as refunded
from {{ ref('adlift', 'adlift_stg_log_distinct') }}
where log_name <> 'outcomes'

union all

select
    {{ columns }},
    event_id is not null as has_event_id,
    is_repeated_event,
    is_shared_event,
    is_revised,
    refunded
from {{ ref('adlift', 'adlift_stg_log_orders') }}
