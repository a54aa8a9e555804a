-- One row for each comparison, measure and estimator that is published: the effect on each exposed unit,
-- or in a portfolio and an experiment on each exposed user. A portfolio's null outcomes stay for each chance.
-- Key: comparison_id, measure, estimator.
{% set comparisons = ref('adlift', 'adlift_int_comparisons') %}
{% set keys = ['estimator', 'comparison_id', 'measure'] %}

with differences as (
    select
        'holdout' as estimator,
        comparison_id,
        measure,
        exposed_rate,
        difference,
        exposed_variance,
        variance,
        covariance
    from {{ ref('adlift', 'adlift_int_experiments') }}
    union all
    select
        'doubly_robust' as estimator,
        figures.comparison_id,
        figures.measure,
        {% for column in ['followed', 'incremental'] %}
            figures.{{ column }} / comparisons.reach as {{ column }},
        {% endfor %}
        {% for column in ['followed_variance', 'variance', 'covariance'] %}
            figures.{{ column }} / power(comparisons.reach, 2) as {{ column }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ ref('adlift', 'adlift_int_portfolio_figures') }} as figures
    inner join {{ comparisons }} as comparisons on figures.comparison_id = comparisons.comparison_id
    where figures.figure = 'total'
),

{% set rates %}
    select
        {{ adlift._leading(keys) }}
        {% for column in ['exposed_rows', 'control_rows', 'rows_left_out', 'exposed_effective_size', 'control_effective_size'] %}
            cast(null as bigint) as {{ column }},
        {% endfor %}
        exposed_rate,
        exposed_rate - difference as control_rate,
        exposed_variance,
        abs(exposed_variance + variance - 2 * covariance) as control_variance,
        exposed_variance - covariance as covariance
    from differences
{% endset %}

contrasts as (
    {{ adlift._contrast(rates, keys) }}
)

select * from contrasts
union all
select estimates.*
from {{ ref('adlift', 'adlift_int_estimates') }} as estimates
inner join {{ comparisons }} as comparisons on estimates.comparison_id = comparisons.comparison_id
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on estimates.comparison_id = measures.comparison_id and estimates.measure = measures.measure
where comparisons.design = 'exposure' or (comparisons.design = 'impressions' and measures.is_null_outcome)
