{# A well-mixed bigint, never negative, from a list of expressions. #}
{% macro _hash(expressions) %}
    {{ return(adapter.dispatch('_hash', 'adlift')(expressions)) }}
{% endmacro %}

{% macro default___hash(expressions) %}
    {# The inner hash combines its arguments with xor; the outer one mixes them. #}
    {{ return('cast(hash(hash(' ~ expressions | join(', ') ~ ')) >> 1 as bigint)') }}
{% endmacro %}


{# A number in [0, 1). Draws from one key for different purposes are unrelated. #}
{% macro _uniform(key, purpose) %}
    {{ return('(' ~ adlift._hash([key, adlift._text(purpose)]) ~ ' / 9.223372036854778e18)') }}
{% endmacro %}
