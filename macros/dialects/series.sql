{# An item of a select list that repeats its row with the numbers 1 to `count`; not at all for 0. #}
{% macro _count_to(count) %}
    {{ return(adapter.dispatch('_count_to', 'adlift')(count)) }}
{% endmacro %}

{% macro default___count_to(count) %}
    {{ return('unnest(generate_series(1, ' ~ count ~ '))') }}
{% endmacro %}
