-- One row for each comparison and measure: the converters of the side that has fewer.
{{ config(materialized='ephemeral') }}

with counted as (
    select
        comparison_id,
        measure,
        min(converters) as fewest,
        max(converters) filter (where is_exposed) as exposed_converters,
        max(converters) filter (where not is_exposed) as control_converters
    from {{ ref('adlift', 'adlift_int_events') }}
    group by comparison_id, measure
)

select
    counted.comparison_id,
    counted.measure,
    'events' as check_name,
    concat_ws(' ', measures.outcome, '(' || nullif(measures.metric, 'converters') || ')') as subject,
    counted.fewest as value,
    {{ adlift._check_threshold('events', 'counted.fewest') }} as threshold,
    {{ adlift._check_status('events', 'counted.fewest') }} as status,
    concat_ws(
        '',
        'Too few events: "', measures.outcome, '" has ', {{ adlift._count_text('counted.exposed_converters') }},
        ' converters among the exposed and ',
        case
            when counted.control_converters = 0
                then 'none among the controls, so there is no amplifier; check that it is recorded for users who saw no ad, or'
            else concat_ws('', {{ adlift._count_text('counted.control_converters') }}, ' among the controls;')
        end,
        ' measure a commoner outcome, more users or a longer period.'
    ) as message
from counted
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on counted.comparison_id = measures.comparison_id and counted.measure = measures.measure
where not measures.is_null_outcome
