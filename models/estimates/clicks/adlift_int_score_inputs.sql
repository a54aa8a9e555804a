-- One row for each scored measure and unit, counted or not: what its score is made from.
-- Key: comparison_id, measure, unit_id.
{{ config(materialized='adlift_view') }}

select
    plans.comparison_id,
    plans.measure,
    units.unit_id,
    units.cluster_id,
    units.is_new,
    units.user_id,
    units.item,
    units.numbers,
    units.labels,
    propensities.propensity,
    predictions.control_prediction,
    predictions.exposed_prediction
from {{ ref('adlift', 'adlift_int_score_plans') }} as plans
inner join {{ ref('adlift', 'adlift_int_units') }} as units on plans.comparison_id = units.comparison_id
inner join {{ ref('adlift', 'adlift_int_propensities') }} as propensities
    on units.comparison_id = propensities.comparison_id and units.unit_id = propensities.unit_id
inner join {{ ref('adlift', 'adlift_int_predictions') }} as predictions
    on plans.comparison_id = predictions.comparison_id and plans.measure = predictions.measure and units.unit_id = predictions.unit_id
