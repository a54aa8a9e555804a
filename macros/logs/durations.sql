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


{# The last instant of the slot of this length that holds an event. A slot of no length is the event's own time. #}
{% macro _slot_end(event, slot) -%}
    case {{ slot }}
        when 0 then {{ event }}.event_at
        when {{ adlift._duration(days=1) }} then {{ adlift._end_of_day(event ~ '.event_day') }} - 1
        else {{ event }}.event_at - {{ event }}.event_at % {{ slot }} + {{ slot }} - 1
    end
{%- endmacro %}


{% macro _hour_number(instant) -%}
    cast(floor(({{ instant }}) / {{ adlift._duration(hours=1) }}) as bigint)
{%- endmacro %}
