{# The adapter keeps the session's zone at UTC, so a timestamp reads as the clocks of UTC. #}

{% macro spark___instant(zoned_time) -%}
    unix_micros({{ adlift._spark_timestamp(zoned_time) }})
{%- endmacro %}


{% macro spark___local_instant(wall_time, zone) -%}
    {%- set time = adlift._spark_timestamp(wall_time) -%}
    unix_micros({{ time if zone == 'UTC' else 'to_utc_timestamp(' ~ time ~ ', ' ~ adlift._text(zone) ~ ')' }})
{%- endmacro %}


{# Spark would also take "2026" or "14:30" for a time. #}
{% macro _spark_timestamp(time) -%}
    case
        when typeof({{ time }}) <> 'string' or {{ adlift._matches('cast(' ~ time ~ ' as string)', ' *[0-9]{4}-[0-9]+-[0-9].*') }}
            then try_cast({{ time }} as timestamp)
    end
{%- endmacro %}


{% macro spark___wall_time(instant, zone) -%}
    {%- set time = 'timestamp_micros(' ~ instant ~ ')' -%}
    {{ time if zone == 'UTC' else 'from_utc_timestamp(' ~ time ~ ', ' ~ adlift._text(zone) ~ ')' }}
{%- endmacro %}


{% macro spark___days_between(earlier, later) -%}
    datediff({{ later }}, {{ earlier }})
{%- endmacro %}


{% macro spark___parse_time(text, patterns) -%}
    {%- set attempts = [] -%}
    {%- for pattern in patterns -%}
        {%- do attempts.append('try_to_timestamp(' ~ text ~ ', ' ~ adlift._text(adlift._java_time_pattern(pattern)) ~ ')') -%}
    {%- endfor -%}
    coalesce({{ attempts | join(', ') }})
{%- endmacro %}


{# Only adlift's own patterns arrive here: the user's come with CSV files. #}
{% macro _java_time_pattern(pattern) %}
    {% set letters = {
        '%Y': 'yyyy', '%y': 'yy', '%m': 'M', '%b': 'MMM', '%B': 'MMMM', '%d': 'd', '%H': 'H', '%I': 'h', '%M': 'mm', '%S': 'ss', '%p': 'a',
    } %}
    {% set parts = [] %}
    {% for part in modules.re.findall('%?.', pattern.replace('%m%d', 'MMdd')) %}{% do parts.append(letters.get(part, part)) %}{% endfor %}
    {{ return(parts | join) }}
{% endmacro %}


{% macro spark___timezone_names() -%}
    {% set listed = adlift._fetch("select reflect('java.time.ZoneId', 'getAvailableZoneIds') as names")[0].names %}
    {{ return(listed.strip('[]').split(', ')) }}
{%- endmacro %}


{% macro spark___from_epoch(column, thousands) %}
    {{ return(['timestamp_seconds({})', 'timestamp_millis({})', 'timestamp_micros({})', 'timestamp_micros({} div 1000)'][thousands].format(column)) }}
{% endmacro %}
