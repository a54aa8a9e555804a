-- One row for each comparison, measure and counted unit. Estimators use `adjusted`, which in a table
-- study is the outcome as observed.
-- depends_on: {{ ref('adlift', 'adlift_int_propensities') }}
with observed as (
    select
        comparison_id,
        unit_id,
        cluster_id,
        draw,
        is_exposed,
        backscale,
        {{ adlift._explode('outcomes', 'measure', 'observed') }}
    from {{ ref('adlift', 'adlift_int_units') }}
    where is_counted
)

select
    observed.*,
    observed.observed as adjusted
from observed
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on observed.comparison_id = measures.comparison_id and observed.measure = measures.measure
where measures.problem is null
