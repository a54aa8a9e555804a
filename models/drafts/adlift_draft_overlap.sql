-- One row for each study, arm and bin of the propensity: each group's share, before and after weighting.
{% set bins = 30 %}
{% set sums = ['exposed_units', 'exposed_weight', 'control_units', 'control_weight'] %}

with cells as (
    select
        comparison_id,
        {% for arm, in_arm in adlift._arms().items() %}
            sum(case when {{ in_arm }} then backscale else 0 end) as {{ arm }}_units,
            sum(case when {{ in_arm }} then weight else 0 end) as {{ arm }}_weight,
        {% endfor %}
        {{ adlift._propensity_cell('propensity') }} as cell
    from {{ ref('adlift', 'adlift_int_weighted_units') }}
    group by comparison_id, {{ adlift._propensity_cell('propensity') }}
),

spans as (
    select
        comparison_id,
        min(cell) as first_cell,
        ceil((max(cell) - min(cell) + 1) / {{ bins }}e0) as width
    from cells
    group by comparison_id
),

binned as (
    select
        cells.comparison_id,
        {% for column in sums %}
            sum(cells.{{ column }}) as {{ column }},
        {% endfor %}
        floor((cells.cell - spans.first_cell) / spans.width) as step
    from cells
    inner join spans on cells.comparison_id = spans.comparison_id
    group by cells.comparison_id, floor((cells.cell - spans.first_cell) / spans.width)
)

select
    comparisons.study,
    comparisons.arm,
    cast(binned.step + 1 as integer) as bin,
    {% for edge in ['low', 'high'] %}
        1 / (1 + exp(-(spans.first_cell + (binned.step + {{ loop.index0 }}) * spans.width) / {{ adlift._cells_per_log_odds() }}))
            as propensity_{{ edge }},
    {% endfor %}
    {{ adlift._bin_shares(['binned.comparison_id']) }}
    comparisons.run_id
from binned
inner join spans on binned.comparison_id = spans.comparison_id
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on binned.comparison_id = comparisons.comparison_id
where comparisons.design <> 'experiment'
