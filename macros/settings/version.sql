{# Macros cannot read dbt_project.yml. A test keeps this equal to it, and to the Python half. #}
{% macro _version() %}
    {{ return('0.1.0') }}
{% endmacro %}
