{# Tells a user's chances apart, in the order of time. #}
{% macro _chance_key(time_zero, is_tick) %}
    {{ return('(2 * ' ~ time_zero ~ ' + case when ' ~ is_tick ~ ' then 1 else 0 end)') }}
{% endmacro %}
