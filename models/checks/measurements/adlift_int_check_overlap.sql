-- One row for each comparison: the share of its target group that has no counterpart.
-- Key: comparison_id.
{{ config(materialized='adlift_view') }}

with uncovered as (
    {{ adlift._uncovered_share(ref('adlift', 'adlift_int_weighted_units'), ['comparison_id']) }}
)

select
    comparison_id,
    {{ adlift._measured('overlap', 'uncovered_share', 'side', gravest=adlift._only_if('is_beyond_chance')) }}
from uncovered
