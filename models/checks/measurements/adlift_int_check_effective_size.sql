-- One row for each comparison and side: how many equally weighted users it is worth.
-- Key: comparison_id, measure, check_name, subject.
{{ config(materialized='adlift_view') }}

with users as (
    select
        comparison_id,
        is_exposed,
        sum(weight) as weight
    from {{ ref('adlift', 'adlift_int_weighted_units') }}
    group by comparison_id, is_exposed, cluster_id
),

sizes as (
    select
        comparison_id,
        case when is_exposed then 'exposed' else 'control' end as side,
        count(*) as users,
        -- Rounded, so that thirty equal weights are never worth a hair under thirty users.
        round(coalesce(power(sum(weight), 2) / nullif(sum(weight * weight), 0), 0), 9) as effective_size
    from users
    group by comparison_id, is_exposed
)

select
    comparison_id,
    {{ adlift._measured('effective_size', 'effective_size', 'side', users='users') }}
from sizes
