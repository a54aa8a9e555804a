-- One row per comparison and sort of chance: a kind of trigger event, or ticks under the source_key 0.
-- A sort that brings few of the exposures needs only a random share of its controls.
-- Key: comparison_id, source_key.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}

select
    comparison_id,
    seed,
    source_key,
    count(*) as exposures,
    least(1, 1e0 * count(*) / sum(count(*)) over (partition by comparison_id) / {{ adlift._log_design().minor_sort_share }}) as control_rate
from {{ ref('adlift', 'adlift_int_log_exposed_chances') }}
group by comparison_id, seed, source_key
