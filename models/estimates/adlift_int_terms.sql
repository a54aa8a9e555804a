-- One row for each comparison, measure and counted unit: all that an estimator needs.
-- Key: comparison_id, measure, unit_id.
select
    outcomes.comparison_id,
    outcomes.measure,
    outcomes.unit_id,
    outcomes.cluster_id,
    outcomes.is_exposed,
    outcomes.backscale,
    outcomes.observed,
    outcomes.adjusted,
    weighted.propensity,
    weighted.weight * coalesce(reachable.share, 1) as weight,
    weighted.target_weight * coalesce(reachable.share, 1) as target_weight,
    predictions.control_prediction,
    predictions.exposed_prediction
from {{ ref('adlift', 'adlift_int_outcomes') }} as outcomes
inner join {{ ref('adlift', 'adlift_int_weighted_units') }} as weighted
    on outcomes.comparison_id = weighted.comparison_id and outcomes.unit_id = weighted.unit_id
inner join {{ ref('adlift', 'adlift_int_predictions') }} as predictions
    on
        outcomes.comparison_id = predictions.comparison_id
        and outcomes.measure = predictions.measure
        and outcomes.unit_id = predictions.unit_id
left join {{ ref('adlift', 'adlift_int_reachable') }} as reachable
    on outcomes.comparison_id = reachable.comparison_id and outcomes.unit_id = reachable.unit_id and reachable.is_in_experiment
