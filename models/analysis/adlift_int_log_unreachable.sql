-- One row per comparison and user of a log study who stayed unexposed against impossible odds.
-- The ad server would not serve them, as with a bot, so their many chances must not stand in for anyone.
{{ config(enabled=adlift._is_needed('log')) }}

select
    comparison_id,
    cluster_id
from {{ ref('adlift', 'adlift_int_propensities') }}
where not is_exposed and comparison_id in (select periods.comparison_id from {{ ref('adlift', 'adlift_int_log_periods') }} as periods)
group by comparison_id, cluster_id
-- The sampled chances are only some of a user's, so this can only understate their risk.
having sum({{ adlift._risk('propensity') }}) > {{ adlift._log_design().impossible_risk }}
