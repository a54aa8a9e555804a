-- One row for each comparison with clicks and check of them.
-- Key: comparison_id, measure, check_name, subject.
{{ config(enabled=adlift._is_needed('click'), materialized='adlift_view') }}
{% set false_alarm_rate = 0.01 %}

with click_measures as (
    select measures.*
    from {{ ref('adlift', 'adlift_int_measures') }} as measures
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
        on measures.comparison_id = comparisons.comparison_id
    where comparisons.has_clicks and comparisons.problem is null and not measures.is_null_outcome
),

clickers as (
    {% set clicked = adlift._element('clicks', 1) %}
    select
        comparison_id,
        count(*) filter (where is_exposed and {{ clicked }}) as exposed_clickers,
        count(*) filter (where not is_exposed and {{ clicked }}) as unexposed_clickers
    from {{ ref('adlift', 'adlift_int_units') }}
    where clicks is not null
    group by comparison_id
),

-- Of the five shares, only D and E can come out below zero.
shares as (
    {% for check_name, share in {'negative_effect': 'share_d', 'effect_without_click': 'share_e'}.items() %}
        {{ 'union all' if not loop.first }}
        select
            comparison_id,
            measure,
            item,
            '{{ check_name }}' as check_name,
            {{ share }} as estimate,
            {{ adlift._normal_p_value('(' ~ share ~ ' / nullif(' ~ share ~ '_se, 0))') }} as p_value,
            count(*) over (partition by comparison_id, measure) as items,
            least(exposed_rows, control_effective_size) >= {{ adlift._threshold('item_size', 'fail') }} as can_judge
        from {{ ref('adlift', 'adlift_int_click_strata') }}
    {% endfor %}
)

select
    comparison_id,
    {{ adlift._measured('unexposed_clicks', 'unexposed_clickers') }}
from clickers

union all

select
    comparison_id,
    {{ adlift._measured('no_clicks', 'exposed_clickers') }}
from clickers

{% set gravest %}
    case
        when shares.can_judge is not true or shares.p_value is null then 'not_evaluated'
        when shares.p_value * shares.items < {{ false_alarm_rate }} then 'warn'
        else 'pass'
    end
{% endset %}
{% for check in ['negative_effect', 'effect_without_click'] %}
    union all
    select
        shares.comparison_id,
        {{ adlift._measured(
            check, 'shares.estimate', "concat_ws(', ', click_measures.outcome, shares.item)", 'shares.measure', gravest,
            outcome='click_measures.outcome', item='shares.item',
        ) }}
    from shares
    inner join click_measures on shares.comparison_id = click_measures.comparison_id and shares.measure = click_measures.measure
    where shares.check_name = '{{ check }}'
{% endfor %}

union all

select
    comparison_id,
    {{ adlift._measured('click_groups', 'null', 'outcome', 'min(measure)') }}
from click_measures
group by comparison_id, outcome
having count(*) filter (where metric = 'converters') = 0
