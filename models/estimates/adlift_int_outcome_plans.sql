-- One row for each outcome model to fit: a comparison, a measure and a side, with the shares of its
-- zero and non-zero rows to train on. One with a `base_measure` fits its ratio to that, on the non-zero rows.
-- `first_measure` is that, or else its own.
-- Key: comparison_id, measure, is_exposed.
{% set sampling = adlift._sampling() %}
{% set first_measure = 'coalesce(case when tallies.converters > 0 then main.measure end, tallies.measure)' %}

with tallies as (
    select
        comparison_id,
        measure,
        is_exposed,
        count(*) filter (where adjusted <> 0) as converters
    from {{ ref('adlift', 'adlift_int_outcomes') }}
    group by comparison_id, measure, is_exposed
)

select
    tallies.comparison_id,
    tallies.measure,
    tallies.is_exposed,
    measures.outcome,
    measures.metric,
    measures.family,
    {{ first_measure }} as first_measure,
    nullif({{ first_measure }}, tallies.measure) as base_measure,
    least(1e0, arms.outcome_training_rows / greatest(max(tallies.converters) over (
        partition by tallies.comparison_id, measures.outcome, tallies.is_exposed
    ), 1)) as nonzero_rate,
    least(
        arms.draw_rate,
        arms.outcome_training_rows / greatest(arms.units - tallies.converters, 1),
        -- Beside a few converters, ever more zeros teach a model next to nothing.
        case
            when not arms.is_large then 1e0
            else
                greatest({{ sampling.least_training_zeros }}e0, {{ sampling.training_zeros_per_converter }} * tallies.converters)
                / greatest(arms.units - tallies.converters, 1)
        end
    ) as zero_rate
from tallies
inner join {{ ref('adlift', 'adlift_int_arms') }} as arms
    on tallies.comparison_id = arms.comparison_id and tallies.is_exposed = arms.is_exposed
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on tallies.comparison_id = measures.comparison_id and tallies.measure = measures.measure
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
    on tallies.comparison_id = comparisons.comparison_id
left join {{ ref('adlift', 'adlift_int_main_measures') }} as main
    on measures.comparison_id = main.comparison_id and measures.outcome = main.outcome and measures.is_null_outcome = main.is_null_outcome
-- For the treated the exposed rate is simply observed, unless each user is to get a score.
where not tallies.is_exposed or comparisons.estimand <> 'treated' or {{ adlift._is_scored() }}
