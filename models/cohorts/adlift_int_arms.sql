-- One row for each side of each comparison: how its sample stands for all of it.
-- Key: comparison_id, is_exposed.
{% set sampling = adlift._sampling() %}

with sampled as (
    select
        comparison_id,
        is_exposed,
        count(*) filter (where is_converter) as converters,
        count(*) filter (where not is_converter) as drawn_others
    from {{ adlift._from_cohorts('units', ['comparison_id', 'is_exposed', 'is_converter', 'is_counted']) }} as either_sort
    where is_counted
    group by comparison_id, is_exposed
),

widths as (
    select
        comparison_id,
        count(*) as features
    from {{ ref('adlift', 'adlift_int_features') }}
    where feature_type <> 'segment'
    group by comparison_id
),

sized as (
    select
        sampled.*,
        case when sampled.is_exposed then comparisons.exposed_units else comparisons.control_units end as units,
        case when sampled.is_exposed then comparisons.exposed_draw_rate else comparisons.control_draw_rate end as draw_rate,
        comparisons.exposed_units + comparisons.control_units > {{ sampling.unsampled_units }} as is_large,
        widths.features,
        comparisons.kind,
        -- The most rows of one class that a model is trained on.
        least({{ sampling.training_rows }}e0, {{ sampling.training_cells }}e0 / coalesce(widths.features, 1)) as training_rows,
        -- A user's many chances are followed by much the same outcomes.
        case when comparisons.design = 'impressions' then greatest(
            {{ sampling.least_portfolio_training_rows }}e0,
            comparisons.control_units / {{ sampling.portfolio_chances_per_training_row }}e0
        ) end as enough_outcomes
    from sampled
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
        on sampled.comparison_id = comparisons.comparison_id
    left join widths on sampled.comparison_id = widths.comparison_id
)

select
    *,
    -- One over the share actually drawn, so that the arm's own rate comes out exact.
    (units - converters) / nullif(1e0 * drawn_others, 0) as drawn_backscale,
    least(training_rows, enough_outcomes) as outcome_training_rows,
    least(draw_rate, least(training_rows, 3 * enough_outcomes) / units) as training_rate
from sized
