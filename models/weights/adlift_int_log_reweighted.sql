-- One row per control chance and measure of a log study that converts before its user is exposed.
-- Controls who are exposed later in their window drop out of sight. Those who stay stand in for them:
-- a conversion is divided by the chance of having stayed unexposed until it, the product of 1 - h over
-- the later chances. `weight` is one over that product since the user's first chance, so a conversion
-- counts for its own weight over that of the window, up to a limit.
-- Key: comparison_id, measure, unit_id.
{{ config(enabled=adlift._is_needed('log')) }}
{% set design = adlift._log_design() %}

with chances as (
    select
        chances.comparison_id,
        chances.user_key,
        chances.unit_id,
        chances.earliest as moment,
        chances.time_zero,
        chances.closes_at,
        chances.is_counted,
        {{ adlift._risk('propensities.propensity') }} as added_risk
    from {{ ref('adlift', 'adlift_int_log_sample') }} as chances
    inner join {{ ref('adlift', 'adlift_int_propensities') }} as propensities
        on chances.comparison_id = propensities.comparison_id and chances.unit_id = propensities.unit_id
    left join {{ ref('adlift', 'adlift_int_log_unreachable') }} as unreachable
        on chances.comparison_id = unreachable.comparison_id and propensities.cluster_id = unreachable.cluster_id
    where chances.may_precede_conversion and unreachable.cluster_id is null
),

timeline as (
    select
        comparison_id,
        user_key,
        moment,
        time_zero as counts_at,
        added_risk,
        case when is_counted then unit_id end as unit_id,
        closes_at,
        null as outcome,
        null as conversions,
        null as amount
    from chances
    union all
    select
        comparison_id,
        user_key,
        known_at as moment,
        occurs_at as counts_at,
        0 as added_risk,
        null as unit_id,
        null as closes_at,
        outcome,
        conversions,
        amount
    from {{ ref('adlift', 'adlift_int_log_conversions') }}
    where precedes_exposure and comparison_id in (select chances.comparison_id from chances)
),

running as (
    select
        *,
        exp(sum(added_risk) over (partition by comparison_id, user_key order by moment)) as weight
    from timeline
),

windows as (
    select
        comparison_id,
        user_key,
        unit_id,
        counts_at as time_zero,
        closes_at,
        weight
    from running
    where unit_id is not null
),

weighted_conversions as (
    select
        comparison_id,
        user_key,
        outcome,
        counts_at as occurs_at,
        conversions,
        amount,
        weight
    from running
    where outcome is not null
),

totals as (
    {{ adlift._window_totals('windows', 'weighted_conversions') }}
),

-- The root of the converters is about their count's own noise, which one user should not swamp.
limits as (
    select
        comparison_id,
        outcome,
        greatest(
            {{ design.least_reweight_limit }},
            {{ design.reweight_limit_in_errors }} * sqrt(count(distinct case when occurs_at >= exposed_at then user_key end))
        ) as largest_factor
    from {{ ref('adlift', 'adlift_int_log_conversions') }}
    group by comparison_id, outcome
),

reweighted as (
    select
        totals.comparison_id,
        totals.unit_id,
        totals.outcome,
        windows.user_key,
        measures.measure,
        {{ adlift._measure_value('measures.metric', 'totals') }} / windows.weight as adjusted,
        case when measures.metric = 'converters' then totals.first_weight else totals.last_weight end / windows.weight as factor
    from totals
    inner join windows on totals.comparison_id = windows.comparison_id and totals.unit_id = windows.unit_id
    inner join {{ ref('adlift', 'adlift_int_log_measures') }} as measures
        on totals.comparison_id = measures.comparison_id and totals.outcome = measures.outcome
)

-- All of a user's chances together count for about as much as their largest factor.
select
    reweighted.comparison_id,
    reweighted.unit_id,
    reweighted.measure,
    reweighted.adjusted * least(1, limits.largest_factor / max(reweighted.factor) over (
        partition by reweighted.comparison_id, reweighted.user_key, reweighted.measure
    )) as adjusted
from reweighted
inner join limits on reweighted.comparison_id = limits.comparison_id and reweighted.outcome = limits.outcome
