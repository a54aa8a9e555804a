-- One row per measure of a log study: what last-touch attribution credits it with. A conversion goes to the
-- latest impression of any placement in the window before it, in equal parts where several came at once.
-- Key: comparison_id, measure.
{{ config(enabled=adlift._is_needed('log')) }}
{% set conversions = ref('adlift', 'adlift_int_log_conversions') %}

with moments as (
    select distinct
        user_key,
        occurs_at
    from {{ conversions }}
    where outcome <> '(reached)'
),

touches as (
    select
        user_key,
        time_zero,
        placement,
        repeats / (1e0 * sum(repeats) over (partition by user_key, time_zero)) as share
    from {{ ref('adlift', 'adlift_int_log_arrivals') }}
    where user_key in (select moments.user_key from moments)
),

timeline as (
    select
        *,
        max(touched_at) over (partition by user_key order by instant) as last_at
    from (
        select
            user_key,
            time_zero as instant,
            time_zero as touched_at
        from touches
        union all
        select
            user_key,
            occurs_at as instant,
            null as touched_at
        from moments
    ) as either_sort
),

credits as (
    select
        conversions.comparison_id,
        conversions.outcome,
        least(sum(touches.share), 1) as first_weight,
        sum(touches.share * conversions.conversions) as conversions,
        sum(touches.share * conversions.amount) as amount
    from {{ conversions }} as conversions
    inner join timeline on conversions.user_key = timeline.user_key and conversions.occurs_at = timeline.instant and timeline.touched_at is null
    inner join touches on timeline.user_key = touches.user_key and timeline.last_at = touches.time_zero
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names
        on conversions.comparison_id = names.comparison_id and touches.placement = names.event_name and names.purpose = 'placement'
    inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on conversions.comparison_id = periods.comparison_id
    where
        conversions.occurs_at - touches.time_zero < periods.window_days * {{ adlift._duration(days=1) }}
        and case periods.design
            when 'exposure' then conversions.exposed_at < periods.counted_until and conversions.occurs_at - conversions.exposed_at < periods.window_length
            else touches.time_zero >= periods.starts_at and touches.time_zero < periods.served_until
        end
    group by conversions.comparison_id, conversions.outcome, conversions.user_key
)

select
    measures.comparison_id,
    measures.measure,
    coalesce(sum({{ adlift._measure_value('measures.metric', 'credits') }}), 0) as last_touch
from {{ ref('adlift', 'adlift_int_log_measures') }} as measures
left join credits on measures.comparison_id = credits.comparison_id and measures.outcome = credits.outcome
where measures.problem is null
group by measures.comparison_id, measures.measure
