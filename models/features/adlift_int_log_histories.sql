-- One row per user and sampled moment, whichever studies drew it: how often, how lately and for how
-- much the user showed each signal, strictly before it. A total over a horizon is the difference of a
-- running total at its two ends, which costs one sort however many events and moments a user has.
-- Key: user_key, moment.
{{ config(enabled=adlift._is_needed('log')) }}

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
        -- At the time, nobody knew of a later refund.
        case when log_name = 'outcomes' then (amount + refunded) * repeats end as amount
    from {{ ref('adlift', 'adlift_stg_log_events') }}
    where log_name <> 'impressions'
    union all
    select
        'impressions' as log_name,
        placement as event_name,
        user_key,
        time_zero as known_at,
        repeats,
        null as amount
    from {{ ref('adlift', 'adlift_int_log_arrivals') }}
),

past_events as (
    select
        logged.user_key,
        signals.signal,
        logged.known_at,
        cast(logged.repeats as integer) as repeats,
        logged.amount
    from logged
    inner join last_moments on logged.user_key = last_moments.user_key and logged.known_at < last_moments.moment
    inner join signals on logged.log_name = signals.log_name and logged.event_name = signals.event_name
),

user_signals as (
    select
        user_key,
        signal,
        min(known_at) as first_at
    from past_events
    group by user_key, signal
),

spans as (
    {{ adlift._planned('spans', 'adlift_int_log_plans', 'select 0 as signal, 0 as horizon') }}
    union all
    select distinct
        signal,
        0 as horizon
    from signals
),

timeline as (
    select
        user_key,
        signal,
        known_at as instant,
        null as horizon,
        repeats,
        amount
    from past_events
    union all
    select
        moments.user_key,
        user_signals.signal,
        moments.moment - spans.horizon as instant,
        spans.horizon,
        0 as repeats,
        null as amount
    from moments
    inner join user_signals on moments.user_key = user_signals.user_key
    inner join spans on user_signals.signal = spans.signal
    where user_signals.first_at < moments.moment - spans.horizon
),

-- A probe sorts before the events of its own instant, and so never sees them.
running as (
    select
        user_key,
        signal,
        horizon,
        instant + horizon as moment,
        sum(repeats) over so_far as count_before,
        sum(amount) over so_far as value_before,
        max(case when horizon is null then instant end) over so_far as last_at
    from timeline
    window so_far as (partition by user_key, signal order by instant, horizon is null, amount rows unbounded preceding)
),

by_signal as (
    select
        user_key,
        moment,
        signal,
        {{ adlift._planned('horizons', 'adlift_int_log_plans', '') }}
        cast(max(count_before) as integer) as count_0,
        max(case when horizon = 0 then value_before end) as value_0,
        max(last_at) as last_at
    from running
    where horizon is not null
    group by user_key, moment, signal
),

last_values as (
    select
        user_key,
        signal,
        known_at,
        sum(amount) as last_value
    from past_events
    where amount is not null
    group by user_key, signal, known_at
)

select
    {{ adlift._planned('statistics', 'adlift_int_log_plans', '') }}
    by_signal.user_key,
    by_signal.moment
from by_signal
left join last_values -- noqa: ST11
    on by_signal.user_key = last_values.user_key and by_signal.signal = last_values.signal and by_signal.last_at = last_values.known_at
group by by_signal.user_key, by_signal.moment
