{# Event logs keep time as microseconds since 1970 in UTC, so that no session's zone can matter. #}

{% macro _instant(zoned_time) -%}
    {{ return(adapter.dispatch('_instant', 'adlift')(zoned_time)) }}
{%- endmacro %}

{% macro default___instant(zoned_time) -%}
    epoch_us(try_cast({{ zoned_time }} as timestamptz))
{%- endmacro %}


{# The instant at which the clocks of a zone, by default `adlift_timezone`, show a time that carries none. #}
{% macro _local_instant(wall_time, zone=none) -%}
    {{ return(adapter.dispatch('_local_instant', 'adlift')(wall_time, zone or adlift._timezone())) }}
{%- endmacro %}

{% macro default___local_instant(wall_time, zone) -%}
    {%- set time = 'try_cast(' ~ wall_time ~ ' as timestamp)' -%}
    epoch_us({{ time if zone == 'UTC' else 'timezone(' ~ adlift._text(zone) ~ ', ' ~ time ~ ')' }})
{%- endmacro %}


{# What the clocks of that zone show at an instant. #}
{% macro _wall_time(instant, zone=none) -%}
    {{ return(adapter.dispatch('_wall_time', 'adlift')(instant, zone or adlift._timezone())) }}
{%- endmacro %}

{% macro default___wall_time(instant, zone) -%}
    {%- if zone == 'UTC' -%}
        make_timestamp({{ instant }})
    {%- else -%}
        timezone({{ adlift._text(zone) }}, make_timestamptz({{ instant }}))
    {%- endif -%}
{%- endmacro %}


{% macro _add_days(day, days) -%}
    {{ return(adapter.dispatch('_add_days', 'adlift')(day, days)) }}
{%- endmacro %}

{% macro default___add_days(day, days) -%}
    ({{ day }} + cast({{ days }} as integer))
{%- endmacro %}


{% macro _days_between(earlier, later) -%}
    {{ return(adapter.dispatch('_days_between', 'adlift')(earlier, later)) }}
{%- endmacro %}

{% macro default___days_between(earlier, later) -%}
    ({{ later }} - {{ earlier }})
{%- endmacro %}


{# Text read by the first of some strftime patterns that fits it, or NULL. #}
{% macro _parse_time(text, patterns) -%}
    {{ return(adapter.dispatch('_parse_time', 'adlift')(text, patterns)) }}
{%- endmacro %}

{% macro default___parse_time(text, patterns) -%}
    try_strptime({{ text }}, [{{ adlift._text_list(patterns) }}])
{%- endmacro %}


{% macro _timezone_names() -%}
    {{ return(adapter.dispatch('_timezone_names', 'adlift')()) }}
{%- endmacro %}

{% macro default___timezone_names() -%}
    {{ return(adlift._fetch('select name from pg_timezone_names()') | map(attribute='name') | list) }}
{%- endmacro %}


{# For a message: the SQL that reads an epoch time in seconds (0), milliseconds (1) and so on. #}
{% macro _from_epoch(column, thousands) %}
    {{ return(adapter.dispatch('_from_epoch', 'adlift')(column, thousands)) }}
{% endmacro %}

{% macro default___from_epoch(column, thousands) %}
    {{ return(['to_timestamp({})', 'make_timestamptz({} * 1000)', 'make_timestamptz({})', 'make_timestamptz({} // 1000)'][thousands].format(column)) }}
{% endmacro %}
