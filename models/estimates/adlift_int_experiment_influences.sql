-- One row for each experiment, measure and user: the effect on the exposed, and the user's influence on it.
-- The holdout shows what being open to the ad does. Divided by what it does to being reached, that is the
-- effect on those who were. The exposed alone are never compared with the holdout.
-- Key: comparison_id, measure, cluster_id.
{% set influences = ref('adlift', 'adlift_int_influences') %}

with reach as (
    select
        estimates.comparison_id,
        estimates.measure,
        estimates.difference
    from {{ ref('adlift', 'adlift_int_estimates') }} as estimates
    inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
        on estimates.comparison_id = measures.comparison_id and estimates.measure = measures.measure
    where measures.metric = 'reached' and estimates.difference > 1e-12
),

exposed as (
    select
        outcomes.comparison_id,
        outcomes.measure,
        outcomes.cluster_id,
        sum(outcomes.observed) as total,
        count(*) as units
    from {{ ref('adlift', 'adlift_int_outcomes') }} as outcomes
    inner join reach on outcomes.comparison_id = reach.comparison_id
    inner join {{ ref('adlift', 'adlift_int_outcomes') }} as reached
        on outcomes.comparison_id = reached.comparison_id and outcomes.unit_id = reached.unit_id and reach.measure = reached.measure
    where outcomes.is_exposed and reached.observed = 1
    group by outcomes.comparison_id, outcomes.measure, outcomes.cluster_id
),

effects as (
    select
        estimates.comparison_id,
        estimates.measure,
        reach.measure as reach_measure,
        reach.difference as reach,
        estimates.difference / reach.difference as difference,
        sum(exposed.total) / sum(exposed.units) as exposed_rate,
        sum(exposed.units) as exposed_units
    from {{ ref('adlift', 'adlift_int_estimates') }} as estimates
    inner join reach on estimates.comparison_id = reach.comparison_id and estimates.measure <> reach.measure
    inner join exposed on estimates.comparison_id = exposed.comparison_id and estimates.measure = exposed.measure
    group by estimates.comparison_id, estimates.measure, estimates.difference, reach.measure, reach.difference
)

select
    effects.comparison_id,
    effects.measure,
    own.cluster_id,
    effects.difference,
    effects.exposed_rate,
    (own.on_difference - effects.difference * of_reach.on_difference) / effects.reach as on_difference,
    coalesce((exposed.total - exposed.units * effects.exposed_rate) / effects.exposed_units, 0) as on_exposed_rate
from effects
inner join {{ influences }} as own on effects.comparison_id = own.comparison_id and effects.measure = own.measure
inner join {{ influences }} as of_reach
    on own.comparison_id = of_reach.comparison_id and own.cluster_id = of_reach.cluster_id and effects.reach_measure = of_reach.measure
left join exposed on own.comparison_id = exposed.comparison_id and own.measure = exposed.measure and own.cluster_id = exposed.cluster_id
