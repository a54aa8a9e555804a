{% macro _demo_click_studies() %}
    {{ return([]) }}
{% endmacro %}
