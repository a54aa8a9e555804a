-- One row for each comparison and feature or segment of the table studies: the name of its slot.
-- Key: comparison_id, feature_type, slot.
{{ config(materialized='adlift_view') }}

select
    settings.comparison_id,
    used.name as feature,
    used.role as feature_type,
    used.slot
from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
inner join {{ ref('adlift', 'adlift_stg_columns') }} as used on settings.study_id = used.study_id
where settings.kind = 'table' and used.role in ('number', 'label', 'segment')
