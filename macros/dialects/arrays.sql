{# Arrays let studies with different columns share one table. Slots count from 1. #}
{% macro _element(array, slot) %}
    {{ return(adlift._on('{}[{}]', 'try_element_at({}, cast({} as integer))').format(array, slot)) }}
{% endmacro %}


{# Two items of a select list that turn an array into a row for each element. #}
{% macro _explode(array, slot, value) %}
    {{ return(adlift._on(
        'generate_subscripts({0}, 1) as {1}, unnest({0}) as {2}',
        'inline(transform({0}, (adlift_value, adlift_index) -> struct(adlift_index + 1, adlift_value))) as ({1}, {2})',
    ).format(array, slot, value)) }}
{% endmacro %}


{# An item of a select list that repeats its row with the numbers 1 to `count`; not at all for 0. #}
{% macro _count_to(count) %}
    {{ return(adlift._on('unnest(generate_series(1, {0}))', 'explode(case when {0} > 0 then sequence(1, {0}) end)').format(count)) }}
{% endmacro %}
