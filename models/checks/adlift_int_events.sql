-- One row for each comparison, measure and side: how many users carry its estimate, and how evenly.
-- Key: comparison_id, measure, is_exposed.
with holders as (
    {{ adlift._outcome_holders(ref('adlift', 'adlift_int_terms'), ['comparison_id', 'measure']) }}
),

sides as (
    select
        comparison_id,
        measure,
        is_exposed,
        sum(weight) as weight
    from {{ ref('adlift', 'adlift_int_terms') }}
    group by comparison_id, measure, is_exposed
)

select
    sides.comparison_id,
    sides.measure,
    sides.is_exposed,
    coalesce(holders.converters, 0) as converters,
    coalesce(holders.converter_weight, 0) / nullif(sides.weight, 0) as converter_rate,
    coalesce(holders.has_negatives, false) as has_negatives,
    holders.outsized_users,
    holders.outsized_share
from sides
left join holders on {{ adlift._same_group(['comparison_id', 'measure', 'is_exposed'], 'sides', 'holders') }}
