-- One row for each study with clicks, arm, item and 0/1 outcome: the five groups, where they can be believed.
{% set needs_controls = {} %}
{% for figure, is_causal in adlift._click_figures().items() %}
    {% do needs_controls.update(dict.fromkeys([figure, figure ~ '_low', figure ~ '_high'], is_causal)) %}
{% endfor %}
{% do needs_controls.update(persuaded_min=true, persuaded_max=true, persuaded_max_if_put_off=true) %}

with strata as (
    {% if adlift._is_needed('click') %}
        select * from {{ ref('adlift', 'adlift_int_click_strata') }}
    {% else %}
        {% set figures = ['comparison_id', 'measure', 'cell_id', 'exposed_rows', 'control_effective_size'] + needs_controls | list %}
        {{ adlift._no_rows('0e0 as ' ~ figures | join(', 0e0 as ') ~ ", '' as item") }}
    {% endif %}
),

judged as (
    select
        comparisons.study,
        comparisons.arm,
        comparisons.run_id,
        measures.outcome,
        strata.*,
        -- Only for the treated are the exposed users' own rates free of the weights.
        least(strata.exposed_rows, coalesce(strata.control_effective_size, 0)) >= {{ adlift._threshold('item_size', 'fail') }}
        and (verdicts.verdict in ('pass', 'warn') or comparisons.estimand = 'treated') as shows_observed,
        coalesce(cells.verdict, verdicts.verdict) as verdict,
        coalesce(cells.reason, verdicts.reason) as reason
    from {{ ref('adlift', 'adlift_int_measures') }} as measures
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
        on measures.comparison_id = comparisons.comparison_id
    inner join {{ ref('adlift', 'adlift_int_verdicts') }} as verdicts
        on measures.comparison_id = verdicts.comparison_id and measures.measure = verdicts.measure
    left join strata on measures.comparison_id = strata.comparison_id and measures.measure = strata.measure
    left join {{ ref('adlift', 'adlift_int_cell_verdicts') }} as cells
        on strata.comparison_id = cells.comparison_id and strata.measure = cells.measure and strata.cell_id = cells.cell_id
    where comparisons.has_clicks and measures.metric = 'converters' and not measures.is_null_outcome
)

select
    study,
    arm,
    item,
    outcome,
    {% for column, is_causal in needs_controls.items() %}
        case when {{ "verdict in ('pass', 'warn')" if is_causal else 'shows_observed' }} then {{ column }} end as {{ column }},
    {% endfor %}
    verdict,
    reason,
    run_id
from judged
