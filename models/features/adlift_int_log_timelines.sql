-- One row per user and sampled moment, whichever studies drew it, under the signal 0; and one for each
-- earlier event of theirs and signal that it is part of. A moment's amount is its time since midnight.
-- Key: none.
{{ config(materialized='adlift_view') }}

{% if not adlift._is_needed('log') %}
{{ adlift._no_rows('0 as signal') }}
{% else %}
with moments as (
    select
        user_key,
        moment
    from {{ ref('adlift', 'adlift_int_log_sample') }}
    union distinct
    select
        user_key,
        earliest as moment
    from {{ ref('adlift', 'adlift_int_log_sample') }}
    where earliest < moment
),

last_moments as (
    select
        user_key,
        max(moment) as moment
    from moments
    group by user_key
),

signals as (
    select distinct
        log_name,
        event_name,
        signal
    from {{ ref('adlift', 'adlift_int_log_signals') }}
),

logged as (
    select
        log_name,
        event_name,
        user_key,
        known_at,
        repeats,
        null as amount
    from {{ ref('adlift', 'adlift_stg_log_events') }}
    where log_name not in ('impressions', 'outcomes')
    union all
    select
        events.log_name,
        events.event_name,
        events.user_key,
        events.known_at,
        {{ adlift._count_of_orders('events.repeats') }} as repeats,
        -- At the time, nobody knew of a later refund. Rounding hides the order of the sum.
        round(sum((events.amount + events.refunded) * events.repeats), 9) as amount
    from {{ ref('adlift', 'adlift_stg_log_events') }} as events
    where events.log_name = 'outcomes'
    group by events.log_name, events.event_name, events.user_key, events.known_at
    union all
    select
        'impressions' as log_name,
        placement as event_name,
        user_key,
        time_zero as known_at,
        repeats,
        null as amount
    from {{ ref('adlift', 'adlift_int_log_arrivals') }}
)

select
    logged.user_key,
    logged.known_at as instant,
    signals.signal,
    cast(logged.repeats as integer) as repeats,
    logged.amount
from logged
inner join last_moments on logged.user_key = last_moments.user_key and logged.known_at < last_moments.moment
inner join signals on logged.log_name = signals.log_name and logged.event_name = signals.event_name
union all
select
    user_key,
    moment as instant,
    0 as signal,
    0 as repeats,
    moment - {{ adlift._local_instant(adlift._local_day('moment')) }} as amount
from moments
{% endif %}
