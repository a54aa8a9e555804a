{# The doubly robust effect within each group of a relation that has the columns of adlift_int_terms. #}
{% macro _adjusted_effect(terms, group_by, cluster=none) %}
    {{ adlift.doubly_robust_effect(
        terms, 'adjusted', 'is_exposed', 'weight', 'target_weight', 'control_prediction', 'exposed_prediction', group_by, cluster
    ) }}
{% endmacro %}


{# Select items: the effect columns that adlift_lift and adlift_segments share. `reach` turns a difference into a total. #}
{% macro _effect_columns(effect, reach) %}
    {% for column in ['amplifier', 'amplifier_low', 'amplifier_high', 'difference', 'difference_low', 'difference_high', 'p_value'] %}
    {{ effect }}.{{ column }},
    {% endfor %}
    {% for bound in ['', '_low', '_high'] %}
    {{ effect }}.difference{{ bound }} * {{ reach }} as incremental{{ bound }},
    {% endfor %}
    {{ adlift.e_value(effect ~ '.amplifier') }} as e_value,
    {{ adlift.e_value_bound(effect ~ '.amplifier_low', effect ~ '.amplifier_high') }} as e_value_bound,
{% endmacro %}
