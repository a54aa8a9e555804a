-- One row per sampled chance whose user has a past: how often and how lately they showed each signal,
-- strictly before it. A count over a horizon is the difference of a running count at its two ends,
-- which costs one sort however many events and chances a user has.
{{ config(enabled=adlift._is_needed('log')) }}
{% set horizons = adlift._log_design().horizons %}
{% set signals = adlift._log_signals() | map(attribute='signal') | unique | list %}

with sampled_users as (
    select
        comparison_id,
        user_key,
        max(event_at) as last_chance_at
    from {{ ref('adlift', 'adlift_int_log_sample') }}
    group by comparison_id, user_key
),

past_events as (
    select
        sampled_users.comparison_id,
        events.user_key,
        events.known_at as moment,
        -- Activity in no kept category still counts towards the total.
        coalesce(signals.signal, 0) as signal
    from {{ ref('adlift', 'adlift_stg_log_events') }} as events
    inner join sampled_users on events.user_key = sampled_users.user_key
    left join {{ ref('adlift', 'adlift_int_log_signals') }} as signals
        on
            sampled_users.comparison_id = signals.comparison_id
            and events.log_name = signals.log_name
            and events.event_name = signals.event_name
    where
        events.known_at < sampled_users.last_chance_at
        and (events.is_dated or not events.is_duplicate)
        and (events.log_name = 'activity' or signals.signal is not null)
),

user_signals as (
    select
        comparison_id,
        user_key,
        signal,
        min(moment) as first_at
    from past_events
    group by comparison_id, user_key, signal
),

probes as (
    select
        chances.comparison_id,
        chances.user_key,
        chances.unit_id,
        user_signals.signal,
        horizons.horizon,
        chances.event_at - horizons.horizon as moment
    from {{ ref('adlift', 'adlift_int_log_sample') }} as chances
    inner join user_signals
        on chances.comparison_id = user_signals.comparison_id and chances.user_key = user_signals.user_key
    cross join (values (0), ({{ horizons.values() | join('), (') }})) as horizons (horizon)
    where user_signals.first_at < chances.event_at - horizons.horizon and (horizons.horizon = 0 or user_signals.signal >= 0)
),

timeline as (
    select
        comparison_id,
        user_key,
        signal,
        moment,
        null as unit_id,
        null as horizon
    from past_events
    union all
    select
        comparison_id,
        user_key,
        signal,
        moment,
        unit_id,
        horizon
    from probes
),

-- A probe sorts before the events of its own moment, and so never sees them.
running as (
    select
        *,
        count(case when unit_id is null then 1 end) over so_far as events_before,
        max(case when unit_id is null then moment end) over so_far as last_at
    from timeline
    window so_far as (partition by comparison_id, user_key, signal order by moment, unit_id is null rows unbounded preceding)
),

by_signal as (
    select
        comparison_id,
        unit_id,
        signal,
        {% for name, length in horizons.items() %}
            cast(max(events_before) - max(case when horizon = {{ length }} then events_before else 0 end) as integer)
                as {{ name | replace(' ', '_') }},
        {% endfor %}
        cast(max(events_before) as integer) as events,
        (max(moment) - max(last_at)) / {{ adlift._duration(hours=1) }}e0 as hours_since_last
    from running
    where unit_id is not null
    group by comparison_id, unit_id, signal
)

select
    comparison_id,
    {% for signal in [none] + signals %}
        {% set among = 'signal >= 0' if signal is none else 'signal = ' ~ signal %}
        {% set gather = 'sum' if signal is none else 'max' %}
        {% for statistic in adlift._counted_statistics(signal) %}
            cast({{ gather }}(case when {{ among }} then {{ 'events' if statistic == 'count' else statistic | replace(' ', '_') }} end) as integer)
                as {{ adlift._history_column(signal, statistic) }},
        {% endfor %}
        min(case when {{ among }} then hours_since_last end) as {{ adlift._history_column(signal, 'hours since last') }},
    {% endfor %}
    unit_id
from by_signal
group by comparison_id, unit_id
