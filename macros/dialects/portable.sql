{# All that the public macros need of an engine. These are dispatched, so that any adapter can replace them. #}

{# Any number or boolean as a double. #}
{% macro _double(expression) %}
    {{ return(adapter.dispatch('_double', 'adlift')(expression)) }}
{% endmacro %}

{% macro default___double(expression) %}
    {{ return('cast(' ~ expression ~ ' as double)') }}
{% endmacro %}

{% macro postgres___double(expression) %}
    {# PostgreSQL casts a boolean to no other number than an integer, and that would round the rest. #}
    {% set text = 'cast(' ~ expression ~ ' as text)' %}
    {{ return("(case " ~ text ~ " when 'true' then 1 when 'false' then 0 else cast(" ~ text ~ " as double precision) end)") }}
{% endmacro %}


{# A double that is NULL in place of NaN or infinity. Every engine sorts NaN above all numbers. #}
{% macro _finite(expression) %}
    {% set number = adlift._double(expression) %}
    {{ return('(case when abs(' ~ number ~ ') < 1e150 then ' ~ number ~ ' end)') }}
{% endmacro %}


{# A join condition under which NULL equals NULL. #}
{% macro _is_same(left, right) %}
    {{ return(adapter.dispatch('_is_same', 'adlift')(left, right)) }}
{% endmacro %}

{% macro default___is_same(left, right) %}
    {{ return(left ~ ' is not distinct from ' ~ right) }}
{% endmacro %}

{% macro postgres___is_same(left, right) %}
    {# `is not distinct from` would compare every row with every group. Arrays join by hash, and their NULLs are equal. #}
    {{ return('array[' ~ left ~ '] = array[' ~ right ~ ']') }}
{% endmacro %}
