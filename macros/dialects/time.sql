{# Logs keep time as microseconds since 1970, so that no session's zone can matter. This is the
   instant at which a day begins in `adlift_timezone`. #}
{% macro _local_instant(day) %}
    {% set zone = adlift._given('adlift_timezone') %}
    {% set time = 'cast(' ~ day ~ ' as timestamp)' %}
    {% set zoned = adlift._on('timezone({1}, {0})', 'to_utc_timestamp({0}, {1})').format(time, adlift._text(zone)) if zone else time %}
    {{ return(adlift._on('epoch_us', 'unix_micros') ~ '(' ~ zoned ~ ')') }}
{% endmacro %}


{# What the clocks of that zone show at an instant. #}
{% macro _wall_time(instant) %}
    {% set zone = adlift._given('adlift_timezone') %}
    {{ return((
        adlift._on('timezone({1}, make_timestamptz({0}))', 'from_utc_timestamp(timestamp_micros({0}), {1})') if zone
        else adlift._on('make_timestamp({0})', 'timestamp_micros({0})')
    ).format(instant, adlift._text(zone))) }}
{% endmacro %}


{% macro _add_days(day, days) %}
    {{ return('(' ~ day ~ ' + cast(' ~ days ~ ' as integer))') }}
{% endmacro %}


{% macro _days_between(earlier, later) %}
    {{ return(adlift._on('({} - {})', 'datediff({}, {})').format(later, earlier)) }}
{% endmacro %}
