-- One row for each outcome model and unit that trains it. A ratio is weighted by its base, and
-- shares its `first_measure`.
-- Key: comparison_id, measure, unit_id.
{{ config(materialized='adlift_view') }}
{% set outcomes = ref('adlift', 'adlift_int_outcomes') %}

with rated as (
    select
        outcomes.*,
        plans.first_measure,
        bases.adjusted as base,
        case when plans.base_measure is null and outcomes.adjusted = 0 then plans.zero_rate else plans.nonzero_rate end as training_rate
    from {{ outcomes }} as outcomes
    inner join {{ ref('adlift', 'adlift_int_outcome_plans') }} as plans
        on
            outcomes.comparison_id = plans.comparison_id
            and outcomes.measure = plans.measure
            and outcomes.is_exposed = plans.is_exposed
    left join {{ outcomes }} as bases
        on
            outcomes.comparison_id = bases.comparison_id
            and plans.base_measure = bases.measure
            and outcomes.unit_id = bases.unit_id
            and bases.adjusted > 0
    where plans.base_measure is null or bases.unit_id is not null
)

select
    rated.comparison_id,
    rated.measure,
    rated.first_measure,
    rated.is_exposed,
    rated.unit_id,
    rated.cluster_id,
    rated.adjusted / coalesce(rated.base, 1) as target,
    rated.training_rate / coalesce(rated.base, 1) as training_rate,
    case when rated.is_exposed then propensities.propensity else 1 - propensities.propensity end as own_chance,
    units.numbers,
    units.labels
from rated
inner join {{ ref('adlift', 'adlift_int_units') }} as units
    on rated.comparison_id = units.comparison_id and rated.unit_id = units.unit_id
inner join {{ ref('adlift', 'adlift_int_propensities') }} as propensities
    on rated.comparison_id = propensities.comparison_id and rated.unit_id = propensities.unit_id
where rated.draw < rated.training_rate
