{% macro spark___replace_results(replacements) %}
    {% do adapter.replace_results(replacements) %}
    {{ return('') }}
{% endmacro %}
