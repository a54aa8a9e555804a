-- One row for each comparison, measure and side: how many users carry its estimate.
{{ config(materialized='ephemeral') }}

select
    comparison_id,
    measure,
    is_exposed,
    count(distinct cluster_id) filter (where adjusted <> 0 and weight > 0) as converters,
    sum(case when adjusted <> 0 then weight else 0 end) / nullif(sum(weight), 0) as converter_rate,
    min(adjusted) < 0 as has_negatives
from {{ ref('adlift', 'adlift_int_terms') }}
group by comparison_id, measure, is_exposed
