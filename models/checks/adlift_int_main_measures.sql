-- One row for each comparison and outcome: the first way of counting it that can be estimated.
-- Key: comparison_id, outcome.
{{ config(materialized='adlift_view') }}

select
    comparison_id,
    outcome,
    is_null_outcome,
    min(measure) filter (where problem is null) as measure
from {{ ref('adlift', 'adlift_int_measures') }}
where metric <> 'reached'
group by comparison_id, outcome, is_null_outcome
