{% macro postgres___double(expression) %}
    {# PostgreSQL casts a boolean to no other number than an integer, and that would round the rest. #}
    {% set text = 'cast(' ~ expression ~ ' as text)' %}
    {{ return("(case " ~ text ~ " when 'true' then 1 when 'false' then 0 else cast(" ~ text ~ " as double precision) end)") }}
{% endmacro %}
