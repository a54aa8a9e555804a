{#
    How to read a log's time column. Returns SQL in two steps, so that no costly part is repeated:

    value     the column as a time, or as ISO text
    written   its text, to quote in a message
    instant   microseconds, from a column `time_value` that holds the value
    is_date   whether that column has a date and no time
#}
{% macro _as_time(input, column, zone=none) %}
    {% if column.type in ['date', 'timestamp', 'timestamptz'] %}
        {{ return({
            'value': column.sql,
            'written': adlift._text(none),
            'instant': adlift._instant('time_value') if column.type == 'timestamptz' else adlift._local_instant('time_value', zone),
            'is_date': 'true' if column.type == 'date' else 'false',
        }) }}
    {% endif %}
    {% set has_zone = adlift._matches('time_value', '.*:[0-9.]+ ?([+-][0-9:]+|[A-Za-z].*)') %}
    {% set zoned = "replace(replace(time_value, ' +', '+'), ' -', '-')" %}
    {{ return({
        'value': adlift._iso_time(input, column),
        'written': adlift._as_label(column),
        'instant': 'case when ' ~ has_zone ~ ' then ' ~ adlift._instant(zoned) ~ ' else ' ~ adlift._local_instant('time_value', zone) ~ ' end',
        'is_date': "time_value not like '%:%'",
    }) }}
{% endmacro %}
