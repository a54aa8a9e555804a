{% macro spark___count_to(count) %}
    {# sequence(1, 0) would count down. #}
    {{ return('explode(case when ' ~ count ~ ' > 0 then sequence(1, ' ~ count ~ ') end)') }}
{% endmacro %}
