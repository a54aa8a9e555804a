-- One row for each study, arm, outcome, group and tenth of that group, by the probability of belonging to it.
{% set curve = ['comparison_id', 'outcome', 'is_exposed'] %}
{% set own_probability = 'case when terms.is_exposed then terms.propensity else 1 - terms.propensity end' %}

with cells as (
    select
        terms.comparison_id,
        measures.outcome,
        terms.is_exposed,
        {{ adlift._propensity_cell(own_probability) }} as cell,
        sum(terms.backscale) as units,
        sum(terms.backscale * {{ own_probability }}) as probabilities,
        sum(case when terms.observed <> 0 then terms.backscale else 0 end) as successes,
        sum(case when terms.observed = 0 then terms.backscale else 0 end) as failures
    from {{ ref('adlift', 'adlift_int_terms') }} as terms
    inner join {{ ref('adlift', 'adlift_int_main_measures') }} as measures
        on terms.comparison_id = measures.comparison_id and terms.measure = measures.measure
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on terms.comparison_id = comparisons.comparison_id
    where not measures.is_null_outcome and comparisons.design = 'exposure'
    group by terms.comparison_id, measures.outcome, terms.is_exposed, {{ adlift._propensity_cell(own_probability) }}
),

placed as (
    select
        *,
        floor(round(10 * {{ adlift._share_below('units', curve, 'cell') }}, 9)) as tenth
    from cells
)

select
    comparisons.study,
    comparisons.arm,
    placed.outcome,
    case when placed.is_exposed then 'exposed' else 'control' end as group_name,
    cast(placed.tenth + 1 as integer) as bin,
    sum(placed.probabilities) / sum(placed.units) as group_probability,
    cast(round(sum(placed.units)) as bigint) as units,
    sum(placed.successes) / sum(placed.units) as success_rate,
    sum(placed.successes) / nullif(sum(placed.failures), 0) as success_odds,
    comparisons.run_id
from placed
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on placed.comparison_id = comparisons.comparison_id
group by comparisons.study, comparisons.arm, comparisons.run_id, placed.outcome, placed.is_exposed, placed.tenth
