-- One row per placement, user and time of an impression: what brought it, and when it counts.
--   source_key, trigger_at  the kind and the end of its trigger event; NULL for a tick, which has none
--   time_zero               its window opens here. Never before its trigger is over, whatever the clocks say
--   moment                  its features come from strictly before this
--   earliest                it cannot have been seen before this. Outcomes from here on may be its effect,
--                           so they are no features. Before `moment` only where a slot of activity brought it
--   occasion                the same for impressions that one event brought, or for one day's ticks
--   is_overtaken            another trigger event came between its own and it
-- Key: placement, user_key, event_at.
{{ config(enabled=adlift._is_needed('log')) }}
{% set moment = 'case when source_key is null then event_at when lost_time > 0 then time_zero + 1 else time_zero end' %}

with impressions as (
    select
        event_name as placement,
        user_key,
        event_at,
        event_day,
        max(slot) as slot,
        max(known_at) as known_at,
        sum(repeats) as repeats,
        sum(amount * repeats) as cost
    from {{ ref('adlift', 'adlift_stg_log_events') }}
    where log_name = 'impressions'
    group by event_name, user_key, event_at, event_day
),

-- The hours in which each trigger could lie, so that the join is one of equality even for a bot.
searched as (
    select
        *,
        {{ adlift._count_to('last_hour - first_hour + 1') }} as hour_count
    from (
        select
            impressions.placement,
            impressions.user_key,
            impressions.event_at,
            triggers.trigger_rank,
            triggers.slot,
            triggers.source_log,
            triggers.lag_from,
            triggers.lag_to,
            triggers.typical_lag,
            {{ adlift._source_key('triggers') }} as source_key,
            {{ adlift._slot_end('impressions', 'triggers.slot') }} as ends_at,
            {{ adlift._hour_number(adlift._slot_end('impressions', 'triggers.slot') ~ ' - triggers.lag_to') }} as first_hour,
            {{ adlift._hour_number(adlift._slot_end('impressions', 'triggers.slot') ~ ' - triggers.lag_from') }} as last_hour
        from impressions
        inner join {{ ref('adlift', 'adlift_int_log_triggers') }} as triggers
            on impressions.placement = triggers.event_name and triggers.log_name = 'impressions' and impressions.slot <= triggers.slot
    ) as bounded
),

matches as (
    select
        searched.placement,
        searched.user_key,
        searched.event_at,
        searched.source_key,
        searched.slot,
        searched.source_log,
        occasions.ends_at as trigger_at,
        occasions.event_day as trigger_day,
        occasions.category,
        occasions.next_at,
        row_number() over (
            partition by searched.placement, searched.user_key, searched.event_at
            order by searched.trigger_rank, abs(searched.ends_at - occasions.ends_at - searched.typical_lag), occasions.ends_at
        ) as nearness
    from searched
    inner join {{ ref('adlift', 'adlift_int_log_occasions') }} as occasions
        on
            searched.source_key = occasions.source_key
            and searched.user_key = occasions.user_key
            and searched.first_hour + searched.hour_count - 1 = {{ adlift._hour_number('occasions.ends_at') }}
    where searched.ends_at - occasions.ends_at between searched.lag_from and searched.lag_to
),

timed as (
    select
        impressions.*,
        matches.source_key,
        matches.trigger_at,
        matches.trigger_day,
        matches.category,
        matches.next_at,
        matches.source_log,
        coalesce(matches.slot, impressions.slot) as lost_time,
        greatest(impressions.known_at, coalesce(matches.trigger_at + case when matches.slot = 0 then 1 else 0 end, impressions.known_at))
            as time_zero
    from impressions
    left join matches
        on
            impressions.placement = matches.placement
            and impressions.user_key = matches.user_key
            and impressions.event_at = matches.event_at
            and matches.nearness = 1
)

select
    placement,
    user_key,
    event_at,
    event_day,
    slot,
    repeats,
    cost,
    source_key,
    trigger_at,
    trigger_day,
    category,
    lost_time,
    time_zero,
    coalesce(next_at < time_zero, false) as is_overtaken,
    {{ moment }} as moment,
    case
        when source_log = 'activity' and lost_time > 0 and time_zero > event_at
            then case when time_zero - trigger_at <= lost_time then trigger_at else time_zero end - lost_time + 1
        else {{ moment }}
    end as earliest,
    coalesce(trigger_at, -{{ adlift._days_between("date '1970-01-01'", 'event_day') }}) as occasion
from timed
