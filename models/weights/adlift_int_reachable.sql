-- One row for each experiment and unit that the ad would hardly reach, in the holdout or not. Such users
-- add only noise, so they count for a `share`. The limit leaves 98% of the exposed with their full weight.
-- Key: comparison_id, unit_id.
with chances as (
    select
        predictions.comparison_id,
        predictions.unit_id,
        predictions.exposed_prediction as chance,
        {{ adlift._propensity_cell('predictions.exposed_prediction') }} as cell,
        outcomes.backscale * outcomes.observed as reached
    from {{ ref('adlift', 'adlift_int_predictions') }} as predictions
    inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
        on predictions.comparison_id = measures.comparison_id and predictions.measure = measures.measure
    inner join {{ ref('adlift', 'adlift_int_outcomes') }} as outcomes on {{ adlift._same_group(['comparison_id', 'measure', 'unit_id'], 'predictions', 'outcomes') }}
    where measures.metric = 'reached'
),

cells as (
    select
        comparison_id,
        min(chance) as lowest,
        sum(sum(reached)) over (partition by comparison_id order by cell) / nullif(sum(sum(reached)) over (partition by comparison_id), 0) as share_so_far
    from chances
    group by comparison_id, cell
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
    chances.chance / limits.least_chance as share
from chances
inner join limits on chances.comparison_id = limits.comparison_id
where chances.chance < limits.least_chance
