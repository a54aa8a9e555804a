{% macro postgres___is_same(left, right) %}
    {# `is not distinct from` would compare every row with every group. Arrays join by hash, and their NULLs are equal. #}
    {{ return('array[' ~ left ~ '] = array[' ~ right ~ ']') }}
{% endmacro %}
