{% macro _demo_log_studies() %}
    {{ return([]) }}
{% endmacro %}
