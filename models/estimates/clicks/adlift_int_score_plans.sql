-- One row for each comparison and measure that gets a score for each user.
-- Key: comparison_id, measure.
{{ config(materialized='adlift_view') }}

select
    measures.comparison_id,
    measures.measure,
    measures.outcome,
    measures.metric,
    measures.family,
    comparisons.has_clicks and measures.metric = 'converters' as has_click_groups
from {{ ref('adlift', 'adlift_int_measures') }} as measures
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
    on measures.comparison_id = comparisons.comparison_id
where {{ adlift._is_scored() }} and measures.problem is null and comparisons.problem is null
