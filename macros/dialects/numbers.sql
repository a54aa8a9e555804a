{# Any number or boolean as a double. #}
{% macro _double(expression) %}
    {{ return(adapter.dispatch('_double', 'adlift')(expression)) }}
{% endmacro %}

{% macro default___double(expression) %}
    {{ return('cast(' ~ expression ~ ' as double)') }}
{% endmacro %}


{# A double that is NULL in place of NaN or infinity. Every engine sorts NaN above all numbers. #}
{% macro _finite(expression) %}
    {% set number = adlift._double(expression) %}
    {{ return('(case when abs(' ~ number ~ ') < 1e150 then ' ~ number ~ ' end)') }}
{% endmacro %}


{# A whole number with thousands separators, for messages. #}
{% macro _count_text(expression) %}
    {{ return(adapter.dispatch('_count_text', 'adlift')(expression)) }}
{% endmacro %}

{% macro default___count_text(expression) %}
    {{ return("format('{:,}', cast(" ~ expression ~ ' as bigint))') }}
{% endmacro %}


{# A number that may have decimals, as text. #}
{% macro _number_text(expression) %}
    {{ return(adapter.dispatch('_number_text', 'adlift')(expression)) }}
{% endmacro %}

{% macro default___number_text(expression) %}
    {{ return('cast(' ~ expression ~ ' as string)') }}
{% endmacro %}
