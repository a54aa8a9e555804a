-- One row per comparison, outcome and metric. An outcome has a value only if its log gives it one.
-- A portfolio has no converters, since its windows overlap. An experiment also measures who was reached.
-- Key: comparison_id, measure.
{% if not adlift._is_needed('log') %}
{{ adlift._no_rows('0 as measure') }}
{% else %}

with outcomes as (
    select
        names.comparison_id,
        names.purpose,
        names.log_name,
        names.event_name as outcome,
        names.name_order,
        count(days.log_name) > 0 as is_logged,
        coalesce(sum(days.rows_with_amount), 0) > 0 as has_values,
        coalesce(sum(days.negative_rows), 0) > 0 as has_refunds
    from {{ ref('adlift', 'adlift_stg_log_names') }} as names
    left join {{ ref('adlift', 'adlift_stg_log_days') }} as days
        on names.log_name = days.log_name and names.event_name = days.event_name
    where names.log_name <> 'impressions'
    group by names.comparison_id, names.purpose, names.log_name, names.event_name, names.name_order
),

metrics (metric) as (
    values ('converters'), ('conversions'), ('value')
),

logged as (
    select
        log_name,
        array_agg(distinct event_name) as known
    from {{ ref('adlift', 'adlift_stg_log_days') }}
    where log_name in ('outcomes', 'audiences')
    group by log_name
),

measures as (
    select
        outcomes.comparison_id,
        cast(row_number() over (
            partition by outcomes.comparison_id order by outcomes.name_order, metrics.metric <> 'converters', metrics.metric
        ) as integer) as measure,
        outcomes.log_name,
        outcomes.outcome,
        metrics.metric,
        outcomes.purpose = 'null_outcomes' as is_null_outcome,
        case when metrics.metric = 'value' and outcomes.has_refunds then 'numeric' else 'count' end as family,
        case
            when not outcomes.is_logged
                then {{ adlift._facts(problem="'unknown_name'", log_name='outcomes.log_name', name='outcomes.outcome', known='logged.known') }}
        end as problem,
        metrics.metric = 'value' as is_money
    from outcomes
    inner join {{ ref('adlift', 'adlift_stg_comparisons') }} as settings on outcomes.comparison_id = settings.comparison_id
    left join logged on outcomes.log_name = logged.log_name
    inner join metrics
        on case metrics.metric
            when 'converters' then outcomes.purpose <> 'outcomes' or settings.kind <> 'portfolio'
            when 'conversions' then outcomes.purpose = 'outcomes'
            when 'value' then outcomes.purpose = 'outcomes' and outcomes.has_values
            else false
        end
)

select * from measures
union all
select
    comparison_id,
    max(measure) + 1 as measure,
    'impressions' as log_name,
    '(reached)' as outcome,
    'reached' as metric,
    false as is_null_outcome,
    'binary' as family,
    null as problem,
    false as is_money
from measures
where comparison_id in (
    select settings.comparison_id from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
    where settings.design = 'experiment'
)
group by comparison_id
{% endif %}
