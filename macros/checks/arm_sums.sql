{# One row for each comparison and measure of `terms`: what a unit's influence on each arm's rate is taken against. #}
{% macro _arm_sums(terms) %}
    select
        comparison_id,
        measure,
        {% for arm, in_arm in adlift._arms().items() %}
        {% set weight = 'nullif(sum(weight) filter (where ' ~ in_arm ~ '), 0)' %}
        sum(backscale) filter (where {{ in_arm }}) as {{ arm }}_units,
        {{ weight }} as {{ arm }}_weight,
        sum(target_weight * {{ arm }}_prediction) / nullif(sum(target_weight), 0) as {{ arm }}_prediction,
        sum(weight * (adjusted - {{ arm }}_prediction)) filter (where {{ in_arm }}) / {{ weight }} as {{ arm }}_residual,
        {% endfor %}
        nullif(sum(target_weight), 0) as target_weight
    from {{ terms }}
    group by comparison_id, measure
{% endmacro %}


{# A unit's influence on one arm's doubly robust rate, in a query that joins `terms` to `_arm_sums` as `sums`. #}
{% macro _influence(arm) -%}
    {{ adlift._robust_term(
        'terms.adjusted', adlift._arms()[arm], 'terms.' ~ arm ~ '_prediction', 'terms.weight / sums.' ~ arm ~ '_weight',
        'terms.target_weight / sums.target_weight', 'sums.' ~ arm ~ '_prediction', 'sums.' ~ arm ~ '_residual',
    ) }}
{%- endmacro %}


{% macro _arms() %}
    {{ return({'exposed': 'is_exposed', 'control': 'not is_exposed'}) }}
{% endmacro %}
