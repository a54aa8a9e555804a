{% macro _validation_results() %}
    {{ return([]) }}
{% endmacro %}
