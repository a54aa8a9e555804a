{% macro spark___array(expressions, type) %}
    {% set elements = [] %}
    {% for expression in expressions %}{% do elements.append('cast(' ~ expression ~ ' as ' ~ type ~ ')') %}{% endfor %}
    {{ return('cast(array(' ~ elements | join(',\n') ~ ') as array<' ~ type ~ '>)') }}
{% endmacro %}


{% macro spark___array_type(type) %}
    {{ return('array<' ~ type ~ '>') }}
{% endmacro %}


{% macro spark___element(array, slot) %}
    {{ return('try_element_at(' ~ array ~ ', cast(' ~ slot ~ ' as integer))') }}
{% endmacro %}


{% macro spark___explode(array, slot, value) %}
    {# posexplode would count from 0. #}
    {{ return('inline(transform(' ~ array ~ ', (adlift_value, adlift_index) -> struct(adlift_index + 1, adlift_value))) as (' ~ slot ~ ', ' ~ value ~ ')') }}
{% endmacro %}
