-- One row per user and sampled moment, whichever studies drew it: how often, how lately and for how
-- much the user showed each signal, strictly before it. A total over a horizon is the difference of a
-- running total at its two ends, which costs one sort however many events and moments a user has.
{{ config(enabled=adlift._is_needed('log')) }}
{% set statistics = adlift._history_statistics() %}
{% set spans = [] %}
{% for statistic in statistics if statistic.horizon %}
    {% for signal in statistic.signals %}{% do spans.append({'signal': signal, 'horizon': statistic.horizon, 'key': (signal, statistic.horizon)}) %}{% endfor %}
{% endfor %}
{% set horizons = spans | map(attribute='horizon') | unique | list %}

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
        case when log_name = 'outcomes' then amount * repeats end as amount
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
    {{ adlift._rows({'signal': 'integer', 'horizon': 'bigint'}, spans | unique(attribute='key') | list) }}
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
        {% for horizon in horizons %}
            cast(max(count_before) - max(case when horizon = {{ horizon }} then count_before else 0 end) as integer) as count_{{ horizon }},
            max(case when horizon = 0 then value_before end) - coalesce(max(case when horizon = {{ horizon }} then value_before end), 0)
                as value_{{ horizon }},
        {% endfor %}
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
    {% for statistic in statistics %}
        {% set figure = {
            'age': 'by_signal.moment - by_signal.last_at',
            'last_value': 'last_values.last_value',
            'count': 'by_signal.count_' ~ statistic.horizon,
            'value': 'round(by_signal.value_' ~ statistic.horizon ~ ', 6)',
        }[statistic.figure] %}
        {% set gathered = ('min' if statistic.figure == 'age' else 'sum') ~ '(case when by_signal.signal in (' ~ statistic.signals | join(', ') ~ ') then ' ~ figure ~ ' end)' %}
        {{ 'cast(' ~ gathered ~ ' as integer)' if statistic.figure == 'count' else gathered }} as {{ statistic.column }},
    {% endfor %}
    by_signal.user_key,
    by_signal.moment
from by_signal
left join last_values -- noqa: ST11
    on by_signal.user_key = last_values.user_key and by_signal.signal = last_values.signal and by_signal.last_at = last_values.known_at
group by by_signal.user_key, by_signal.moment
