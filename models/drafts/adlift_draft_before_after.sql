-- One row for each log study, arm whose own estimate is believed, outcome, metric and side of time zero.
with rates as (
    {% if adlift._is_needed('log') %}
        {% for period, model in {'before': 'adlift_int_priors', 'after': 'adlift_int_estimates'}.items() %}
            {{ 'union all' if not loop.first }}
            select
                comparison_id,
                measure,
                '{{ period }}' as period,
                exposed_rate,
                control_rate
            from {{ ref('adlift', model) }}
            where {{ "estimator = 'doubly_robust'" if loop.last else 'difference is not null' }}
        {% endfor %}
    {% else %}
        {{ adlift._no_rows("0 as comparison_id, 0 as measure, '' as period, 0e0 as exposed_rate, 0e0 as control_rate") }}
    {% endif %}
)

select
    comparisons.study,
    comparisons.arm,
    measures.outcome,
    measures.metric,
    rates.period,
    rates.exposed_rate,
    rates.control_rate,
    comparisons.run_id
from rates
inner join {{ ref('adlift', 'adlift_int_verdicts') }} as verdicts on rates.comparison_id = verdicts.comparison_id and rates.measure = verdicts.measure
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures on rates.comparison_id = measures.comparison_id and rates.measure = measures.measure
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on rates.comparison_id = comparisons.comparison_id
where verdicts.verdict in ('pass', 'warn') and comparisons.kind <> 'table' and comparisons.design <> 'experiment' and not measures.is_null_outcome
