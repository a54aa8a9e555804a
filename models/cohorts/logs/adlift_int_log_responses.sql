-- One row per counted chance and measure that has a conversion in its window: the outcome as observed.
-- Key: comparison_id, measure, unit_id.
{{ config(enabled=adlift._is_needed('log')) }}

with windows as (
    select * from {{ ref('adlift', 'adlift_int_log_sample') }}
    where is_counted and has_conversion
),

unweighted as (
    select
        *,
        1e0 as weight
    from {{ ref('adlift', 'adlift_int_log_conversions') }}
),

totals as (
    {{ adlift._window_totals('windows', 'unweighted') }}
)

select
    totals.comparison_id,
    totals.unit_id,
    measures.measure,
    totals.first_at,
    {{ adlift._measure_value('measures.metric', 'totals') }} as observed
from totals
inner join {{ ref('adlift', 'adlift_int_log_measures') }} as measures
    on totals.comparison_id = measures.comparison_id and totals.outcome = measures.outcome
