-- One row for each comparison and counted unit, with its features and its weights.
{{ config(materialized='view') }}

select
    units.comparison_id,
    units.unit_id,
    units.cluster_id,
    units.draw,
    units.is_exposed,
    units.backscale,
    units.numbers,
    units.labels,
    propensities.propensity,
    propensities.weight,
    propensities.target_weight
from {{ ref('adlift', 'adlift_int_units') }} as units
inner join {{ ref('adlift', 'adlift_int_propensities') }} as propensities
    on units.comparison_id = propensities.comparison_id and units.unit_id = propensities.unit_id
where units.is_counted
