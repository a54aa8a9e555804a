{% macro spark___text(value) %}
    {# A backslash escapes here, and ${...} would be replaced by a setting or an environment variable. #}
    {{ return("'" ~ value.replace('\\', '\\\\').replace("'", "\\'").replace('${', '$\\{') ~ "'") }}
{% endmacro %}


{% macro spark___identifier(name) %}
    {{ return('`' ~ name.replace('`', '``') ~ '`') }}
{% endmacro %}
