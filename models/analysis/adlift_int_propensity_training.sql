-- One row for each comparison and unit that trains its propensity model: drawn by hash alone,
-- whatever the outcome.
{{ config(materialized='view') }}

{# Asked no earlier than this, so that Python's imports overlap with the cohorts' SQL. #}
{% do adlift._check_python_half() %}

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
