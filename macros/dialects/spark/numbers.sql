{% macro spark___count_text(expression) %}
    {{ return('format_number(cast(round(' ~ expression ~ ') as bigint), 0)') }}
{% endmacro %}


{% macro spark___number_text(expression) %}
    {# Left alone, the id 12345678 in a double would read 1.2345678E7, and match no other log's. #}
    {% set text = 'cast(' ~ expression ~ ' as string)' %}
    {{ return(
        '(case when abs(' ~ expression ~ ') between 1e7 and 1e16 and ' ~ text ~ " like '%E%' then "
        ~ adlift._remove_matches('cast(cast(' ~ expression ~ ' as decimal(38, 12)) as string)', '0+$')
        ~ ' else lower(' ~ text ~ ') end)'
    ) }}
{% endmacro %}
