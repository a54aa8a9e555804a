{% macro spark___hash(expressions) %}
    {# xxhash64 skips a NULL, so that (1, NULL) would equal (NULL, 1). #}
    {% set arguments = [] %}
    {% for expression in expressions %}{% do arguments.extend([expression, 'isnull(' ~ expression ~ ')']) %}{% endfor %}
    {{ return('shiftrightunsigned(xxhash64(' ~ arguments | join(', ') ~ '), 1)') }}
{% endmacro %}
