{% macro _validation_results() %}
    {{ return(['checks', 'balance', 'distributions', 'overlap', 'selection', 'chunks', 'segments']) }}
{% endmacro %}
