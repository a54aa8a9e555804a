-- One row per timed name, sampled event of it, and moment within reach at which its user did something.
-- A sampled event with no such moment has one row, with no source. Where either log's times are
-- rounded, the lag is between the ends of their slots.
-- Key: subject_id, sample_number, source_log, source_name, lag.
{% if not adlift._is_needed('log') %}
{{ adlift._no_rows('0 as subject_id') }}
{% else %}
{% set design, slot = adlift._log_design(), 'greatest(sampled.slot, events.slot)' %}

with subjects as (
    select * from {{ ref('adlift', 'adlift_int_log_timed_names') }}
),

drawn as (
    select distinct
        subjects.subject_id,
        events.log_name,
        events.user_key,
        events.event_at,
        events.event_day,
        events.slot,
        {{ adlift._hash(['events.user_key', 'events.event_at']) }} as sample_number
    from {{ ref('adlift', 'adlift_stg_log_events') }} as events
    inner join subjects on events.log_name = subjects.log_name and events.event_name = subjects.event_name
    where
        events.log_name in ('impressions', 'outcomes')
        and events.event_day between subjects.first_day and subjects.last_day
        and {{ adlift._uniform(adlift._hash(['events.user_key', 'events.event_at']), 'timing') }} < subjects.draw_rate
),

sampled as (
    select *
    from (
        select
            *,
            row_number() over (partition by subject_id, user_key order by sample_number) as position_for_user
        from drawn
    ) as numbered
    where position_for_user <= {{ design.timed_events_per_user }}
),

pairs as (
    select
        sampled.subject_id,
        sampled.sample_number,
        events.log_name as source_log,
        {{ adlift._source_name('events') }} as source_name,
        {{ slot }} as slot,
        {{ adlift._slot_end('sampled', slot) }} - {{ adlift._slot_end('events', slot) }} as lag,
        min(events.event_name) as category
    from sampled
    inner join {{ ref('adlift', 'adlift_stg_log_events') }} as events on sampled.user_key = events.user_key
    where
        events.log_name <> 'impressions'
        and (sampled.log_name = 'impressions' or events.log_name = 'activity')
        and abs(sampled.event_at - events.event_at) < {{ design.lag_reach }} + {{ slot }}
    group by 1, 2, 3, 4, 5, 6 -- noqa: AM06
),

near as (
    select * from pairs
    where abs(lag) <= {{ design.lag_reach }}
),

-- Python holds one name's rows at a time. A bot may not use up their budget.
kept as (
    select
        sampled.subject_id,
        sampled.sample_number,
        min(sampled.event_at) as event_at,
        sum(count(*)) over (partition by sampled.subject_id order by sampled.sample_number) as pairs_so_far
    from sampled
    left join near on sampled.subject_id = near.subject_id and sampled.sample_number = near.sample_number
    group by sampled.subject_id, sampled.sample_number -- noqa: AM06
    having count(near.lag) < {{ design.timed_pairs }} / 100
),

served as (
    select distinct
        subjects.subject_id,
        days.event_day
    from subjects
    inner join {{ ref('adlift', 'adlift_stg_log_days') }} as days on subjects.log_name = days.log_name and subjects.event_name = days.event_name
),

source_sizes as (
    select
        served.subject_id,
        days.log_name as source_log,
        {{ adlift._source_name('days') }} as source_name,
        sum(days.distinct_events) as source_events
    from served
    inner join {{ ref('adlift', 'adlift_stg_log_days') }} as days on served.event_day = days.event_day
    group by 1, 2, 3 -- noqa: AM06
)

select
    kept.subject_id,
    kept.sample_number,
    kept.event_at,
    near.source_log,
    near.source_name,
    near.category,
    near.slot,
    near.lag,
    cast(greatest(coalesce(source_sizes.source_events, 0), 1) as double) as source_events
from kept
left join near on kept.subject_id = near.subject_id and kept.sample_number = near.sample_number
left join source_sizes
    on near.subject_id = source_sizes.subject_id and near.source_log = source_sizes.source_log and near.source_name = source_sizes.source_name
where kept.pairs_so_far <= {{ design.timed_pairs }}
{% endif %}
