-- One row per comparison and finding about when its placements are served, and how times are logged.
-- Key: comparison_id, measure, check_name, subject.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}

with names as (
    select * from {{ ref('adlift', 'adlift_stg_log_names') }}
    where purpose <> 'null_outcomes'
),

triggers as (
    select
        names.comparison_id,
        triggers.*,
        count(*) over (partition by names.comparison_id, triggers.log_name, triggers.event_name) as kinds
    from names
    inner join {{ ref('adlift', 'adlift_int_log_triggers') }} as triggers
        on names.log_name = triggers.log_name and names.event_name = triggers.event_name
),

untriggered as (
    select
        comparison_id,
        placement
    from {{ ref('adlift', 'adlift_int_log_exposed_chances') }}
    group by comparison_id, placement
    having max(source_key) = 0
),

-- A dated mail is exact for all that its log can say. Rounding is a loss where it hides a page's own ad.
roundings as (
    select
        exposures.comparison_id,
        exposures.lost_time,
        exposures.source_key is not null or exposures.lost_time < {{ adlift._duration(days=1) }} as is_blurred
    from {{ ref('adlift', 'adlift_int_log_exposures') }} as exposures
    where exposures.is_reached_in_period
    union all
    select
        names.comparison_id,
        days.slot as lost_time,
        false as is_blurred
    from names
    inner join {{ ref('adlift', 'adlift_stg_log_days') }} as days on names.log_name = days.log_name and names.event_name = days.event_name
    where names.log_name <> 'impressions'
),

longest as (
    select
        comparison_id,
        max(lost_time) / {{ adlift._duration(seconds=1) }} as seconds,
        coalesce(max(lost_time) filter (where is_blurred), 0) / {{ adlift._duration(seconds=1) }} as blurred_seconds
    from roundings
    where lost_time > 0
    group by comparison_id
)

select
    comparison_id,
    {{ adlift._measured(
        'timing', 'clock_error',
        "concat_ws(' ', event_name, case when log_name = 'outcomes' then '(outcome)' when kinds > 1 then concat_ws('', '(', trigger_rank, ')') end)",
        event_name='event_name', finding='finding', share='share', remedy='remedy', typical_lag='typical_lag',
    ) }}
from triggers

union all

select
    untriggered.comparison_id,
    {{ adlift._measured('timing', '0', 'untriggered.placement') }}
from untriggered
left join triggers
    on untriggered.comparison_id = triggers.comparison_id and untriggered.placement = triggers.event_name and triggers.log_name = 'impressions'
where triggers.event_name is null

union all

select
    comparison_id,
    {{ adlift._measured('rounded_times', 'blurred_seconds', seconds='seconds') }}
from longest
