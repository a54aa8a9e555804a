-- One row per name whose timing is measured: the studies' placements and outcomes, and the largest
-- other placements, whose impressions are features. Only days that the other logs cover count.
-- A portfolio's rare placements are one subject.
-- Key: log_name, event_name.
{% if not adlift._is_needed('log') %}
{{ adlift._no_rows('0 as subject_id') }}
{% else %}
{% set design = adlift._log_design() %}

with zones as (
    select distinct
        log_name,
        zone,
        has_zone
    from {{ ref('adlift', 'adlift_stg_log_inputs') }}
    where log_name in ('impressions', 'outcomes')
),

covered as (
    select
        min(first_day) as first_day,
        max(last_day) as last_day
    from {{ ref('adlift', 'adlift_stg_log_coverage') }}
    where log_name in ('activity', 'outcomes')
),

named as (
    select
        log_name,
        event_name,
        bool_and(is_pooled) as is_pooled
    from {{ ref('adlift', 'adlift_stg_log_names') }}
    group by log_name, event_name
),

sizes as (
    select
        days.log_name,
        days.event_name,
        covered.first_day,
        covered.last_day,
        count(named.event_name) > 0 as is_named,
        case when bool_and(named.is_pooled) then null else days.event_name end as subject,
        sum(days.distinct_events) as events,
        row_number() over (partition by days.log_name order by sum(days.distinct_events) desc, days.event_name) as size_rank
    from {{ ref('adlift', 'adlift_stg_log_days') }} as days
    inner join covered on days.event_day between covered.first_day and covered.last_day
    left join named on days.log_name = named.log_name and days.event_name = named.event_name
    where days.distinct_events > 0
    group by days.log_name, days.event_name, covered.first_day, covered.last_day
)

select
    cast(dense_rank() over (order by sizes.log_name, sizes.subject) as integer) as subject_id,
    sizes.log_name,
    sizes.event_name,
    sizes.first_day,
    sizes.last_day,
    zones.zone,
    zones.has_zone,
    least(1, {{ design.timed_events }}e0 / sum(sizes.events) over (partition by sizes.log_name, sizes.subject)) as draw_rate,
    (select count(*) from {{ ref('adlift', 'adlift_stg_log_ids') }}) as users
from sizes
inner join zones on sizes.log_name = zones.log_name
where sizes.is_named or (sizes.log_name = 'impressions' and sizes.size_rank <= {{ design.timed_placements }})
{% endif %}
