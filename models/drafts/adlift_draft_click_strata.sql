-- One row for each study with clicks, arm, item and 0/1 outcome: the five groups, where they can be believed.
{% set limits = adlift._item_limits() %}
{% set needs_controls = {} %}
{% for figure, is_causal in adlift._click_figures().items() %}
    {% do needs_controls.update(dict.fromkeys([figure, figure ~ '_low', figure ~ '_high'], is_causal)) %}
{% endfor %}
{% do needs_controls.update(persuaded_min=true, persuaded_max=true, persuaded_max_if_put_off=true) %}

with strata as (
    {% if adlift._is_needed(keys=['click']) %}
        select * from {{ ref('adlift', 'adlift_int_click_strata') }}
    {% else %}
        {% set keys = {'comparison_id': 'integer', 'measure': 'integer', 'item': 'string'} %}
        {% set sizes = ['exposed_rows', 'control_effective_size', 'post_click_converters', 'control_converters'] %}
        {{ adlift._rows(dict(dict.fromkeys(sizes + needs_controls | list, 'double'), **keys), []) }}
    {% endif %}
),

sized as (
    select
        *,
        least(exposed_rows, coalesce(control_effective_size, 0)) < {{ limits.users }} as has_few_users,
        post_click_converters < {{ limits.converters }} as has_few_converters,
        least(post_click_converters, control_converters) < {{ limits.sure_converters }} as is_rough
    from strata
),

judged as (
    select
        comparisons.study,
        comparisons.arm,
        comparisons.run_id,
        measures.outcome,
        sized.*,
        -- Only for the treated are the exposed users' own rates free of the weights.
        not sized.has_few_users and (verdicts.verdict in ('pass', 'warn') or comparisons.estimand = 'treated') as shows_observed,
        case
            when verdicts.verdict not in ('pass', 'warn') then verdicts.verdict
            when sized.has_few_users or sized.has_few_converters then 'not_estimable'
            when sized.is_rough then 'warn'
            else verdicts.verdict
        end as verdict,
        case
            when verdicts.verdict not in ('pass', 'warn') then verdicts.reason
            when sized.has_few_users
                then 'The item has fewer than {{ limits.users }} exposed users or comparable controls; fill it in for controls too, or pool small items.'
            when sized.has_few_converters
                then 'Fewer than {{ limits.converters }} users converted after a click; check the click column, or gather more data.'
            when sized.is_rough and verdicts.verdict = 'pass'
                then 'Fewer than {{ limits.sure_converters }} clickers or controls converted, so the intervals are rough; gather more data.'
            else verdicts.reason
        end as reason
    from {{ ref('adlift', 'adlift_int_measures') }} as measures
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
        on measures.comparison_id = comparisons.comparison_id
    inner join {{ ref('adlift', 'adlift_int_verdicts') }} as verdicts
        on measures.comparison_id = verdicts.comparison_id and measures.measure = verdicts.measure
    left join sized on measures.comparison_id = sized.comparison_id and measures.measure = sized.measure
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
