{# Arrays let studies with different columns share one table. Slots count from 1. #}

{% macro _array(expressions, type) %}
    {{ return(adapter.dispatch('_array', 'adlift')(expressions, type)) }}
{% endmacro %}

{% macro default___array(expressions, type) %}
    {{ return('cast([' ~ expressions | join(',\n') ~ '] as ' ~ type ~ '[])') }}
{% endmacro %}


{% macro _array_type(type) %}
    {{ return(adapter.dispatch('_array_type', 'adlift')(type)) }}
{% endmacro %}

{% macro default___array_type(type) %}
    {{ return(type ~ '[]') }}
{% endmacro %}


{% macro _element(array, slot) %}
    {{ return(adapter.dispatch('_element', 'adlift')(array, slot)) }}
{% endmacro %}

{% macro default___element(array, slot) %}
    {{ return(array ~ '[' ~ slot ~ ']') }}
{% endmacro %}


{# Two items of a select list that turn an array into a row for each element. #}
{% macro _explode(array, slot, value) %}
    {{ return(adapter.dispatch('_explode', 'adlift')(array, slot, value)) }}
{% endmacro %}

{% macro default___explode(array, slot, value) %}
    {{ return('generate_subscripts(' ~ array ~ ', 1) as ' ~ slot ~ ', unnest(' ~ array ~ ') as ' ~ value) }}
{% endmacro %}
