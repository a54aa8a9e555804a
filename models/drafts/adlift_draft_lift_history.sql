-- One row for each row of this run's adlift_lift, with what is needed to tell runs apart.
{{ config(materialized='adlift_view') }}

select
    lift.*,
    comparisons.run_at,
    comparisons.package_version,
    comparisons.settings_hash,
    1 as format_version
from {{ ref('adlift', 'adlift_draft_lift') }} as lift
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
    on lift.study = comparisons.study and lift.arm = comparisons.arm
where comparisons.design <> 'experiment'
