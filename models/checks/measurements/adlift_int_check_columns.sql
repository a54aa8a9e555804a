-- One row for each comparison and feature that could not be read in full.
-- Key: comparison_id, measure, check_name, subject.
{{ config(materialized='adlift_view') }}

with features as (
    select
        settings.comparison_id,
        used.*
    from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
    inner join {{ ref('adlift', 'adlift_stg_columns') }} as used on settings.study_id = used.study_id
)

select
    comparison_id,
    {{ adlift._measured('unreadable_cells', 'unreadable', 'name', example='common_example') }}
from features
where role = 'number' and unreadable > 0

union all

select
    comparison_id,
    {{ adlift._measured('rare_labels', 'rare_share', 'name', levels='levels') }}
from features
where role = 'label' and levels > 100
