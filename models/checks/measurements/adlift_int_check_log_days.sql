-- One row per comparison and log that it needs, or measure for a log of outcomes: how much of the
-- study rests on days that the log lacks.
-- Key: comparison_id, measure, check_name, subject.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}
{% set hour = adlift._duration(hours=1) %}

with periods as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
),

coverage as (
    select * from {{ ref('adlift', 'adlift_stg_log_coverage') }}
),

-- A busy log also lacks all the time before it begins.
holes as (
    select
        log_name,
        event_name,
        gap as first_day,
        {{ adlift._local_instant('gap') }} as opens_at,
        {{ adlift._end_of_day('gap') }} as closes_at
    from (select log_name, event_name, {{ adlift._explode('gaps', 'gap_number', 'gap') }} from coverage) as listed
    union all
    select
        log_name,
        event_name,
        {{ adlift._add_days('first_day', -1) }} as first_day,
        0 as opens_at,
        {{ adlift._local_instant('first_day') }} as closes_at
    from coverage
    where is_busy
),

windows as (
    select
        chances.comparison_id,
        chances.time_zero
    from {{ ref('adlift', 'adlift_int_log_exposed_chances') }} as chances
    inner join periods on chances.comparison_id = periods.comparison_id
    where chances.time_zero < periods.counted_until
    union all
    select
        comparison_id,
        starts_at as time_zero
    from periods
    where design = 'experiment'
),

exposed as (
    select
        comparison_id,
        min(time_zero) as opens_at,
        1e0 * count(*) / sum(count(*)) over (partition by comparison_id) as share
    from windows
    group by comparison_id, {{ adlift._hour_number('time_zero') }}
),

-- Activity is needed at time zero and just before it, and outcomes through the window.
needs as (
    select
        periods.comparison_id,
        cast(null as integer) as measure,
        coverage.log_name,
        coverage.event_name,
        'adlift_activity' as subject,
        -{{ hour }} as needed_from,
        {{ hour }} as needed_for
    from periods
    inner join coverage on coverage.log_name = 'activity'
    where periods.design <> 'experiment'
    union all
    select
        measures.comparison_id,
        measures.measure,
        coverage.log_name,
        coverage.event_name,
        {{ adlift._measure_name('measures') }} as subject,
        0 as needed_from,
        periods.window_length as needed_for
    from {{ ref('adlift', 'adlift_int_log_measures') }} as measures
    inner join periods on measures.comparison_id = periods.comparison_id
    inner join coverage
        on measures.log_name = coverage.log_name and (coverage.log_name = 'audiences' or measures.outcome = coverage.event_name)
    where not measures.is_null_outcome
),

overlaps_with_holes as (
    select
        needs.*,
        holes.first_day,
        exposed.share * greatest(
            0,
            least(exposed.opens_at + needs.needed_from + needs.needed_for, holes.closes_at) - greatest(exposed.opens_at + needs.needed_from, holes.opens_at)
        ) / needs.needed_for as share
    from needs
    inner join exposed on needs.comparison_id = exposed.comparison_id
    inner join holes on needs.log_name = holes.log_name and {{ adlift._is_same('needs.event_name', 'holes.event_name') }}
)

select
    comparison_id,
    {{ adlift._measured(
        'missing_days', 'round(sum(share), 9)', 'subject', 'measure',
        log_name='log_name', event_name='event_name', day='min(first_day) filter (where share > 0)',
    ) }}
from overlaps_with_holes
group by comparison_id, measure, log_name, event_name, subject
