-- One row for each comparison and counted unit, with the weights that estimates and checks use.
-- Key: comparison_id, unit_id.
{{ config(materialized='adlift_view') }}

select
    units.comparison_id,
    units.unit_id,
    units.cluster_id,
    units.is_exposed,
    units.backscale,
    units.propensity,
    units.target_weight,
    {{ 'case when unreachable.cluster_id is null or units.is_exposed then units.weight else 0 end' if adlift._is_needed('log') else 'units.weight' }}
        as weight -- noqa: AL09
from {{ ref('adlift', 'adlift_int_propensities') }} as units
{% if adlift._is_needed('log') %}
    left join {{ ref('adlift', 'adlift_int_log_unreachable') }} as unreachable
        on units.comparison_id = unreachable.comparison_id and units.cluster_id = unreachable.cluster_id
{% endif %}
where units.is_counted
