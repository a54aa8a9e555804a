-- One row per control chance and measure of a log study that converts before its user is exposed.
-- Controls who are exposed later in their window drop out of sight. Those who stay stand in for them:
-- a conversion is divided by the chance of having stayed unexposed until it, the product of 1 - h over
-- the later chances. `risk` is minus the logarithm of that product since the user's first chance.
{{ config(enabled=adlift._is_needed('log')) }}
{% set largest = adlift._log_design().largest_reweight %}

with chances as (
    select
        chances.comparison_id,
        chances.user_key,
        chances.unit_id,
        chances.time_zero,
        chances.closes_at,
        chances.is_counted,
        -- Bounded so that its exponential stays a number, even for a bot.
        least(300, sum(-ln(greatest(1 - propensities.propensity, 1e0 / {{ largest }}))) over (
            partition by chances.comparison_id, chances.user_key order by chances.time_zero
        )) as risk
    from {{ ref('adlift', 'adlift_int_log_sample') }} as chances
    inner join {{ ref('adlift', 'adlift_int_propensities') }} as propensities
        on chances.comparison_id = propensities.comparison_id and chances.unit_id = propensities.unit_id
    where chances.has_conversion and not chances.is_exposed
),

risks as (
    select comparison_id, user_key, risk, time_zero as moment from chances
),

unexposed_conversions as (
    select
        *,
        occurs_at + 1 as moment
    from {{ ref('adlift', 'adlift_int_log_conversions') }}
    where coalesce(occurs_at < exposed_at, true)
),

weighted_conversions as (
    select
        *,
        exp(risk) as weight
    from ({{ adlift._as_of('unexposed_conversions', 'risks', ['comparison_id', 'user_key'], {'risk': 'risk'}) }}) as with_risk
),

windows as (
    select * from chances where is_counted
),

totals as (
    {{ adlift._window_totals('windows', 'weighted_conversions') }}
)

select
    totals.comparison_id,
    totals.unit_id,
    measures.measure,
    {{ adlift._measure_value('measures.metric', 'totals') }} / greatest(
        exp(windows.risk),
        case when measures.metric = 'converters' then totals.first_weight else totals.last_weight end / {{ largest }}
    ) as adjusted
from totals
inner join windows on totals.comparison_id = windows.comparison_id and totals.unit_id = windows.unit_id
inner join {{ ref('adlift', 'adlift_int_log_measures') }} as measures
    on totals.comparison_id = measures.comparison_id and totals.outcome = measures.outcome
