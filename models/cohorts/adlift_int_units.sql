-- One row for each comparison and sampled unit, whatever sort of study it comes from. `backscale` is
-- how many units the row stands for.
-- Key: comparison_id, unit_id.
{{ config(materialized='adlift_view') }}

select
    units.*,
    case when not units.is_counted then 0e0 when units.is_converter then 1e0 else arms.drawn_backscale end as backscale,
    arms.training_rate
from {{ adlift._from_cohorts('units', [
    'comparison_id', 'unit_id', 'cluster_id', 'draw', 'is_exposed', 'is_counted', 'is_converter', 'is_new', 'user_id', 'item',
    'supplied_propensity', 'numbers', 'labels', 'segments', 'outcomes', 'clicks',
]) }} as units
inner join {{ ref('adlift', 'adlift_int_arms') }} as arms
    on units.comparison_id = arms.comparison_id and units.is_exposed = arms.is_exposed
