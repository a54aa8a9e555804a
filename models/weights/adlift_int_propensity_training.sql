-- One row for each comparison and unit that trains its propensity model: drawn by hash alone,
-- whatever the outcome.
-- Key: comparison_id, unit_id.
-- depends_on: {{ ref('adlift', 'adlift_stg_learners') }}
{{ config(materialized='adlift_view') }}

select
    comparison_id,
    unit_id,
    cluster_id,
    cast(is_exposed as integer) as target,
    training_rate,
    numbers,
    labels
from {{ ref('adlift', 'adlift_int_units') }}
where draw < training_rate
