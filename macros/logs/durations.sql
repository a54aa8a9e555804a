{# A length of time in microseconds, the unit of every instant in the log models. #}
{% macro _duration(days=0, hours=0, seconds=0) -%}
    {{ return(((days * 24 + hours) * 3600 + seconds) * 1000000) }}
{%- endmacro %}


{% macro _local_day(instant) -%}
    cast({{ adlift._wall_time(instant) }} as date)
{%- endmacro %}


{# The instant at which a day is over: the next midnight. #}
{% macro _end_of_day(day) -%}
    {{ adlift._local_instant(adlift._add_days(day, 1)) }}
{%- endmacro %}
