-- One row for each comparison, measure and check of its events: whether there are enough, whether a
-- few users hold them, and whether the rates that they give are possible.
-- Key: comparison_id, measure, check_name, subject.
{{ config(materialized='adlift_view') }}

with counted as (
    select
        comparison_id,
        measure,
        min(converters) as fewest,
        max(converters) filter (where is_exposed) as exposed_converters,
        max(converters) filter (where not is_exposed) as control_converters,
        bool_or(has_negatives) as has_negatives,
        max(outsized_share) as outsized_share,
        max_by(outsized_users, outsized_share) as outsized_users,
        max_by(is_exposed, outsized_share) as are_exposed_outsized
    from {{ ref('adlift', 'adlift_int_events') }}
    group by comparison_id, measure
),

named as (
    select
        counted.*,
        measures.outcome,
        measures.metric,
        {{ adlift._measure_name('measures') }} as subject,
        {{ adlift._impossible_part('estimates', 'measures.metric', 'counted.has_negatives') }} as impossible_part
    from counted
    inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
        on counted.comparison_id = measures.comparison_id and counted.measure = measures.measure
    inner join {{ ref('adlift', 'adlift_int_estimates') }} as estimates
        on counted.comparison_id = estimates.comparison_id and counted.measure = estimates.measure and estimates.estimator = 'doubly_robust'
    where not measures.is_null_outcome and measures.metric <> 'reached'
)

select
    comparison_id,
    {{ adlift._measured('events', 'fewest', 'subject', 'measure', outcome='outcome', exposed='exposed_converters', controls='control_converters') }}
from named

union all

select
    comparison_id,
    {{ adlift._measured(
        'concentration', 'outsized_share', 'subject', 'measure',
        outcome='outcome', metric='metric', users='outsized_users', are_exposed='are_exposed_outsized',
    ) }}
from named

union all

select
    comparison_id,
    {{ adlift._measured('possible_rate', 'impossible_part', 'subject', 'measure', outcome='outcome') }}
from named
