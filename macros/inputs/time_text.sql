{# Text in any spelling of a time, as ISO text. What is no time comes out as NULL or stays no time. #}
{% macro _iso_time(input, column) %}
    {% set formats, text = input.csv or {}, adlift._as_label(column) %}
    {% set day_text = adlift._remove_matches(text, '[ T,]+[0-9]{1,2}:[0-9]{2}.*') %}
    {% set spellings = adlift._time_spellings(input, text, day_text) %}
    {% if 2 * spellings.unreadable > spellings.cells %}{% do adlift._refuse_times(input, column, spellings.unreadable_example) %}{% endif %}
    {% if not spellings.others and not spellings.twelve_hour %}
        {{ return('case when ' ~ adlift._matches(text, '[0-9]{4}-.*') ~ ' then ' ~ text ~ ' end') }}
    {% endif %}

    {% set day = adlift._parse_day(day_text, formats, adlift._day_order(input, column, spellings)) %}
    {% set clock = "trim(leading ' T,' from substring(" ~ text ~ ', length(' ~ day_text ~ ') + 1))' %}
    {% set iso = 'rtrim(cast(cast(' ~ day ~ " as date) as string) || ' ' || " ~ clock ~ ')' %}
    {% set twelve_hours = ['%Y-%m-%d %I:%M:%S %p', '%Y-%m-%d %I:%M %p', '%Y-%m-%d %I:%M:%S%p', '%Y-%m-%d %I:%M%p'] %}
    {% set spelled %}
        coalesce(
            {% if 'timestampformat' in formats %}cast({{ adlift._parse_time(text, [formats.timestampformat]) }} as string),{% endif %}
            {% if spellings.twelve_hour %}cast({{ adlift._parse_time(iso, twelve_hours) }} as string),{% endif %}
            {{ iso }}
        )
    {% endset %}
    {{ return(spelled) }}
{% endmacro %}


{# A day in the user's format, or with the year first, or with its month named, or else in `order`. #}
{% macro _parse_day(text, formats, order) -%}
    {%- set dashed = 'replace(translate(' ~ text ~ ", './ ,', '----'), '--', '-')" -%}
    {%- set patterns = [] -%}
    {%- for start in ['%d-%b', '%d-%B', '%b-%d', '%B-%d', order] %}{% do patterns.extend([start ~ '-%y', start ~ '-%Y']) %}{% endfor -%}
    coalesce(
        {% if 'dateformat' in formats %}{{ adlift._parse_time(text, [formats.dateformat]) }},{% endif %}
        case
            when {{ adlift._matches(text, '[0-9]{8}|[0-9]{4}[^0-9].*') }} then {{ adlift._parse_time(dashed, ['%Y-%m-%d', '%Y%m%d']) }}
            else {{ adlift._parse_time(dashed, patterns) }}
        end
    )
{%- endmacro %}


{# How many cells of the whole column are spelled in each way. #}
{% macro _time_spellings(input, text, day_text) %}
    {% set formats = input.csv or {} %}
    {% set query %}
        with days as (
            select
                {{ day_text }} as day_text,
                count(*) as cells,
                count(*) filter (where lower({{ text }}) like '%am' or lower({{ text }}) like '%pm') as twelve_hour,
                min({{ text }}) as example
            from {{ input.sql }} as input
            where {{ text }} is not null
            group by 1
        ),

        readings as (
            select
                *,
                {% for name, order in {'day_first': '%d-%m', 'month_first': '%m-%d'}.items() %}
                coalesce(
                    {% if 'timestampformat' in formats %}{{ adlift._parse_time('example', [formats.timestampformat]) }},{% endif %}
                    {{ adlift._parse_day('day_text', formats, order) }}
                ) as {{ name }}{{ ',' if not loop.last }}
                {% endfor %}
            from days
        )

        select
            coalesce(sum(cells), 0) as cells,
            sum(twelve_hour) as twelve_hour,
            coalesce(sum(cells) filter (where coalesce(day_first, month_first) is null), 0) as unreadable,
            max(example) filter (where coalesce(day_first, month_first) is null) as unreadable_example,
            min(example) filter (
                where coalesce(day_first, month_first) is not null and not {{ adlift._matches('day_text', '[0-9]{4}-[0-9]{2}-[0-9]{2}') }}
            ) as others,
            min(example) filter (where day_first is not null and month_first is null) as day_first,
            min(example) filter (where day_first is null and month_first is not null) as month_first,
            min(example) filter (where day_first <> month_first) as ambiguous
        from readings
    {% endset %}
    {{ return(adlift._fetch(query)[0]) }}
{% endmacro %}


{# 09/01/2026 can be read in two ways. One day past the 12th settles it; so do dots, which put the day first. #}
{% macro _day_order(input, column, spellings) %}
    {% set remedy = 'convert it in "columns"' if input.csv is none else 'say which with csv: {dateformat: "%d/%m/%Y"} or "%m/%d/%Y"' %}
    {% if spellings.day_first and spellings.month_first %}
        {% do adlift._mistake(input.place, 'the column "' ~ column.name ~ '" has the day first in "' ~ spellings.day_first ~ '" but the month first in "'
            ~ spellings.month_first ~ '"; write all dates in one way') %}
    {% endif %}
    {% if spellings.ambiguous and not (spellings.day_first or spellings.month_first or modules.re.match('\\d+[.]', spellings.ambiguous)) %}
        {% do adlift._mistake(input.place, '"' ~ spellings.ambiguous ~ '" in the column "' ~ column.name
            ~ '" is ambiguous: it may have the day or the month first; ' ~ remedy) %}
    {% endif %}
    {{ return('%m-%d' if spellings.month_first else '%d-%m') }}
{% endmacro %}


{# The digits of an epoch time suggest its unit, but only the user can know it. #}
{% macro _refuse_times(input, column, example) %}
    {% set digits = modules.re.fullmatch('(\\d{9,19})([.]\\d*)?', example) %}
    {% if not digits %}
        {% do adlift._mistake(input.place, 'the column "' ~ column.name ~ '" holds "' ~ example
            ~ '", which is not a time such as 2026-03-01 14:30:00; convert it in "columns"') %}
    {% endif %}
    {% set theirs = column.get('mapped_from', column.name) %}
    {% set theirs = theirs if theirs is string else 'your_column' %}
    {% set theirs = theirs if modules.re.fullmatch('\\w+', theirs) else adlift._identifier(theirs) %}
    {% set thousands = (digits.group(1) | length - 9) // 3 %}
    {% do adlift._mistake(input.place, 'the column "' ~ column.name ~ '" holds numbers such as ' ~ example ~ ', which look like epoch '
        ~ ['seconds', 'milliseconds', 'microseconds', 'nanoseconds'][thousands]
        ~ '; write columns: {' ~ column.name ~ ': {sql: ' ~ adlift._from_epoch(theirs, thousands) ~ '}}') %}
{% endmacro %}
