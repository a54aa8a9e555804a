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
        when typeof({{ time }}) <> 'string' then try_cast({{ time }} as timestamp)
        else try_cast(regexp_extract(cast({{ time }} as string), '^ *[0-9]{4}-[0-9]+-[0-9].*', 0) as timestamp)
    end
{%- endmacro %}


{% macro spark___wall_time(instant, zone) -%}
    {%- set time = 'timestamp_micros(' ~ instant ~ ')' -%}
    {{ time if zone == 'UTC' else 'from_utc_timestamp(' ~ time ~ ', ' ~ adlift._text(zone) ~ ')' }}
{%- endmacro %}


{% macro spark___days_between(earlier, later) -%}
    datediff({{ later }}, {{ earlier }})
{%- endmacro %}


{# Only adlift's own patterns arrive here: the user's come with CSV files. #}
{% macro spark___parse_time(text, patterns) -%}
    {%- set fields = {
        '%Y': ['yyyy', '[0-9]{4}'], '%y': ['yy', '[0-9]{2}'], '%m%d': ['MMdd', '[0-9]{4}'],
        '%m': ['M', '[0-9]+'], '%b': ['MMM', '[A-Za-z]{3}'], '%B': ['MMMM', '[A-Za-z]+'], '%d': ['d', '[0-9]+'],
        '%I': ['h', '[0-9]+'], '%M': ['mm', '[0-9]+'], '%S': ['ss', '[0-9]+'], '%p': ['a', '[AaPp][Mm]'],
    } -%}
    {%- set attempts = [] -%}
    {%- for pattern in patterns -%}
        {%- set parts = [] -%}
        {%- for part in modules.re.findall('%m%d|%?.', pattern) %}{% do parts.append(fields.get(part, [part, part])) %}{% endfor -%}
        {#- Each failed attempt costs a Java exception, so text of another shape is not tried. -#}
        {%- do attempts.append(
            'case when ' ~ adlift._matches('cell', parts | join(attribute=1))
            ~ ' then try_to_timestamp(cell, ' ~ adlift._text(parts | join(attribute=0)) ~ ') end'
        ) -%}
    {%- endfor -%}
    transform(array({{ text }}), cell -> coalesce({{ attempts | join(', ') }}))[0]
{%- endmacro %}


{% macro spark___timezone_names() -%}
    {% set listed = adlift._fetch("select reflect('java.time.ZoneId', 'getAvailableZoneIds') as names")[0].names %}
    {{ return(listed.strip('[]').split(', ')) }}
{%- endmacro %}


{% macro spark___from_epoch(column, thousands) %}
    {{ return(['timestamp_seconds({})', 'timestamp_millis({})', 'timestamp_micros({})', 'timestamp_micros({} div 1000)'][thousands].format(column)) }}
{% endmacro %}
