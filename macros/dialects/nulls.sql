{# A join condition under which NULL equals NULL. #}
{% macro _is_same(left, right) %}
    {{ return(adapter.dispatch('_is_same', 'adlift')(left, right)) }}
{% endmacro %}

{% macro default___is_same(left, right) %}
    {{ return(left ~ ' is not distinct from ' ~ right) }}
{% endmacro %}
