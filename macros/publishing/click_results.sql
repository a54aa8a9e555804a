{% macro _click_results() %}
    {{ return([]) }}
{% endmacro %}
