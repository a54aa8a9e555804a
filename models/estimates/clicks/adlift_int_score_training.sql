-- One row for each measure and unit that would train its scores: those of its two outcome models.
-- Key: comparison_id, measure, unit_id.
{{ config(materialized='adlift_view') }}

select
    training.comparison_id,
    training.measure,
    training.unit_id,
    training.cluster_id,
    training.is_exposed,
    training.target,
    training.training_rate,
    units.item,
    units.numbers,
    units.labels,
    coalesce({{ adlift._element('units.clicks', 'training.measure') }}, false) as clicked,
    terms.propensity,
    terms.control_prediction,
    terms.exposed_prediction
from {{ ref('adlift', 'adlift_int_outcome_training') }} as training
inner join {{ ref('adlift', 'adlift_int_terms') }} as terms
    on training.comparison_id = terms.comparison_id and training.measure = terms.measure and training.unit_id = terms.unit_id
inner join {{ ref('adlift', 'adlift_int_units') }} as units
    on training.comparison_id = units.comparison_id and training.unit_id = units.unit_id
