-- One row per kind of trigger event, user and moment: the events that may bring some placement.
-- Where times are rounded, a moment is a slot, and `ends_at` is its last instant. `next_at` is that of
-- the user's next one. It costs a sort, so it is NULL in a run without a portfolio, which alone reads it.
-- Key: source_key, user_key, ends_at.
{{ config(enabled=adlift._is_needed('log')) }}

with sources as (
    select distinct
        triggers.source_log,
        triggers.source_name,
        triggers.slot,
        {{ adlift._source_key('triggers') }} as source_key
    from {{ ref('adlift', 'adlift_int_log_triggers') }} as triggers
    where triggers.log_name = 'impressions'
),

occasions as (
    select
        sources.source_key,
        events.user_key,
        {{ adlift._slot_end('events', 'sources.slot') }} as ends_at,
        min(events.event_day) as event_day,
        min(events.event_name) as category
    from {{ ref('adlift', 'adlift_stg_log_events') }} as events
    inner join sources on events.log_name = sources.source_log and {{ adlift._source_name('events') }} = sources.source_name
    where events.slot <= sources.slot
    group by 1, 2, 3 -- noqa: AM06
),

portfolios as (
    select * from {{ ref('adlift', 'adlift_stg_comparisons') }}
    where design = 'impressions'
)

select
    *,
    lead(ends_at) over (partition by source_key, user_key order by ends_at) as next_at
from occasions
where exists (select 1 from portfolios)
union all
select
    *,
    null as next_at
from occasions
where not exists (select 1 from portfolios)
