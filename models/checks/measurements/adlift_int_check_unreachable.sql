-- One row for each comparison of a log study: its unreachable users, as a share of its exposed ones.
-- Key: comparison_id.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}

with shares as (
    select
        cohorts.comparison_id,
        count(unreachable.cluster_id) as users,
        1e0 * count(unreachable.cluster_id) / max(cohorts.exposed_users) as share
    from {{ ref('adlift', 'adlift_int_log_cohorts') }} as cohorts
    left join {{ ref('adlift', 'adlift_int_log_unreachable') }} as unreachable on cohorts.comparison_id = unreachable.comparison_id
    inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on cohorts.comparison_id = periods.comparison_id
    where cohorts.problem is null and periods.design = 'exposure'
    group by cohorts.comparison_id
)

select
    comparison_id,
    {{ adlift._measured('unreachable_users', 'share', users='users') }}
from shares
