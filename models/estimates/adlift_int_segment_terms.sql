-- One row for each comparison, measure, segment and counted unit: its terms, and its value of the segment.
-- Key: comparison_id, measure, slot, unit_id.
with memberships as (
    select
        comparison_id,
        unit_id,
        cluster_id,
        {{ adlift._explode('segments', 'slot', 'label') }}
    from {{ ref('adlift', 'adlift_int_units') }}
    where is_counted
),

-- A rarer value, such as an address, could name its user in the results.
common_values as (
    select
        comparison_id,
        slot,
        label
    from memberships
    group by comparison_id, slot, label
    having count(distinct cluster_id) >= {{ adlift._diagnostic_sizes().least_level_units }}
)

select
    terms.*,
    memberships.slot,
    case when memberships.label is null then '(missing)' else coalesce(common_values.label, '(other)') end as segment_value
from {{ ref('adlift', 'adlift_int_terms') }} as terms
inner join memberships on terms.comparison_id = memberships.comparison_id and terms.unit_id = memberships.unit_id
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on terms.comparison_id = measures.comparison_id and terms.measure = measures.measure
left join common_values
    on
        memberships.comparison_id = common_values.comparison_id
        and memberships.slot = common_values.slot
        and memberships.label = common_values.label
where not measures.is_null_outcome
