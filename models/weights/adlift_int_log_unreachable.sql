-- One row per comparison and user of a log study who stayed unexposed against odds that no one in a
-- study of this size should beat. The ad server would not serve them, as with a bot or an ad blocker, so
-- their many chances must not stand in for anyone.
-- Key: comparison_id, cluster_id.
{{ config(enabled=adlift._is_needed('log')) }}
{% set risk = adlift._risk('propensities.propensity') %}

select
    propensities.comparison_id,
    propensities.cluster_id
from {{ ref('adlift', 'adlift_int_propensities') }} as propensities
inner join {{ ref('adlift', 'adlift_int_log_sample') }} as chances
    on propensities.comparison_id = chances.comparison_id and propensities.unit_id = chances.unit_id
inner join {{ ref('adlift', 'adlift_int_log_cohorts') }} as cohorts on propensities.comparison_id = cohorts.comparison_id
-- Only chances that were drawn whatever the outcome, so that buying cannot make a user unreachable.
where chances.design = 'exposure' and chances.is_drawn and not chances.is_exposed
group by propensities.comparison_id, propensities.cluster_id
-- The risk of all their chances, less two standard errors of the draw.
having
    (sum({{ risk }}) - 2 * sqrt((1 - max(cohorts.control_draw_rate)) * sum(power({{ risk }}, 2)))) / max(cohorts.control_draw_rate)
    > ln(max(cohorts.exposed_users) / {{ adlift._log_design().unreachable_false_alarms }})
