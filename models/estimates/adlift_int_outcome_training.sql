-- One row for each outcome model and unit that trains it.
-- Key: comparison_id, measure, unit_id.
{{ config(materialized='adlift_view') }}

with rated as (
    select
        outcomes.*,
        case when outcomes.adjusted = 0 then plans.zero_rate else plans.nonzero_rate end as training_rate
    from {{ ref('adlift', 'adlift_int_outcomes') }} as outcomes
    inner join {{ ref('adlift', 'adlift_int_outcome_plans') }} as plans
        on
            outcomes.comparison_id = plans.comparison_id
            and outcomes.measure = plans.measure
            and outcomes.is_exposed = plans.is_exposed
)

select
    rated.comparison_id,
    rated.measure,
    rated.is_exposed,
    rated.unit_id,
    rated.cluster_id,
    rated.adjusted as target,
    rated.training_rate,
    units.numbers,
    units.labels
from rated
inner join {{ ref('adlift', 'adlift_int_units') }} as units
    on rated.comparison_id = units.comparison_id and rated.unit_id = units.unit_id
where rated.draw < rated.training_rate
