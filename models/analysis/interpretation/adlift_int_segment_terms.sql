-- One row for each comparison, measure, segment and counted unit: its terms, and its value of the segment.
with memberships as (
    select
        comparison_id,
        unit_id,
        {{ adlift._explode('segments', 'slot', 'label') }}
    from {{ ref('adlift', 'adlift_int_units') }}
    where is_counted
)

select
    terms.*,
    memberships.slot,
    coalesce(memberships.label, '(missing)') as segment_value
from {{ ref('adlift', 'adlift_int_terms') }} as terms
inner join memberships on terms.comparison_id = memberships.comparison_id and terms.unit_id = memberships.unit_id
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on terms.comparison_id = measures.comparison_id and terms.measure = measures.measure
where not measures.is_null_outcome
