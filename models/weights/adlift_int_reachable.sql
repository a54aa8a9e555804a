-- One row for each unit that the ad would hardly reach, in an experiment or in a table study that may be
-- followed by one. Such users add only noise to a holdout, so there they count for a `share`. The limit
-- leaves 98% of the exposed with their full weight.
-- Key: comparison_id, unit_id.
with chances as (
    select
        predictions.comparison_id,
        predictions.unit_id,
        predictions.exposed_prediction as chance,
        true as is_in_experiment,
        outcomes.backscale * outcomes.observed as reached
    from {{ ref('adlift', 'adlift_int_predictions') }} as predictions
    inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
        on predictions.comparison_id = measures.comparison_id and predictions.measure = measures.measure
    inner join {{ ref('adlift', 'adlift_int_outcomes') }} as outcomes
        on {{ adlift._same_group(['comparison_id', 'measure', 'unit_id'], 'predictions', 'outcomes') }}
    where measures.metric = 'reached'
    union all
    select
        units.comparison_id,
        units.unit_id,
        units.propensity as chance,
        false as is_in_experiment,
        case when units.is_exposed then units.backscale else 0 end as reached
    from {{ ref('adlift', 'adlift_int_weighted_units') }} as units
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on units.comparison_id = comparisons.comparison_id
    where comparisons.kind = 'table' and not comparisons.is_randomized
),

cells as (
    select
        comparison_id,
        min(chance) as lowest,
        sum(sum(reached)) over (partition by comparison_id order by min(chance))
        / nullif(sum(sum(reached)) over (partition by comparison_id), 0) as share_so_far
    from chances
    group by comparison_id, {{ adlift._propensity_cell('chance') }}
),

limits as (
    select
        comparison_id,
        min(lowest) as least_chance
    from cells
    where share_so_far > 0.02
    group by comparison_id
)

select
    chances.comparison_id,
    chances.unit_id,
    chances.is_in_experiment,
    chances.chance / limits.least_chance as share
from chances
inner join limits on chances.comparison_id = limits.comparison_id
where chances.chance < limits.least_chance
