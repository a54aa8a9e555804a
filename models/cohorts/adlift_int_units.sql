-- One row for each comparison and sampled unit, whatever sort of study it comes from. `backscale` is
-- how many units the row stands for.
{{ config(materialized='view') }}

select
    units.*,
    case when not units.is_counted then 0e0 when units.is_converter then 1e0 else arms.drawn_backscale end as backscale,
    arms.training_rate
from {{ adlift._from_cohorts('units', adlift._unit_columns() | list) }} as units
inner join {{ ref('adlift', 'adlift_int_arms') }} as arms
    on units.comparison_id = arms.comparison_id and units.is_exposed = arms.is_exposed
