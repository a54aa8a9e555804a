{# Select items: each arm's share of a histogram's bin, from its summed units and weights. #}
{% macro _bin_shares(histogram) %}
    {% for stage, mass in {'before': 'units', 'after': 'weight'}.items() %}
    {% for arm in ['exposed', 'control'] %}
    {% set column = arm ~ '_' ~ mass %}
    1e0 * binned.{{ column }} / nullif(sum(binned.{{ column }}) over ({{ adlift._partition_by(histogram) }}), 0) as {{ arm }}_share_{{ stage }},
    {% endfor %}
    {% endfor %}
{% endmacro %}


{# An expression: the share of a group's mass that lies below a row, its own counted as half. #}
{% macro _share_below(mass, group_by, order_by) -%}
    {%- set whole = adlift._partition_by(group_by) -%}
    ((sum({{ mass }}) over ({{ whole }} order by {{ order_by }} rows unbounded preceding) - {{ mass }} / 2e0)
    / greatest(sum({{ mass }}) over ({{ whole }}), 1))
{%- endmacro %}
