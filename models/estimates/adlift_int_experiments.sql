-- One row for each experiment and measure: its effect on the exposed. `shared` is its covariance with the
-- estimate for each unit of the comparison that it tests.
-- Key: comparison_id, measure.
{% set correction = '(count(*) / greatest(count(*) - 1e0, 1))' %}

select
    own.comparison_id,
    own.measure,
    max(own.difference) as difference,
    max(own.exposed_rate) as exposed_rate,
    {{ correction }} * sum(own.on_difference * own.on_difference) as variance,
    {{ correction }} * sum(own.on_exposed_rate * own.on_exposed_rate) as exposed_variance,
    {{ correction }} * sum(own.on_exposed_rate * own.on_difference) as covariance,
    coalesce(sum(own.on_difference * tested.on_difference), 0) as shared
from {{ ref('adlift', 'adlift_int_experiment_influences') }} as own
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as experiments on own.comparison_id = experiments.comparison_id
left join {{ ref('adlift', 'adlift_int_influences') }} as tested
    on experiments.tested_id = tested.comparison_id and own.measure = tested.measure and own.cluster_id = tested.cluster_id
group by own.comparison_id, own.measure
