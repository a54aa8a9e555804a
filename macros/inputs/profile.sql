{#
    Looks at every value of the text columns among `columns`, and returns all of them by key, with:

    reading       number, flag, time or label
    unreadable    how many cells do not fit a number's reading, and `example`, one of them
    levels        how many different values there are
    may_be_code   whole numbers that may as well be names, such as postcodes

    and what `_as_number` needs to know of their spelling.
#}
{% macro _profile(input, columns) %}
    {% set profiled = {} %}
    {% for column in columns %}
        {% do profiled.update({column.key: dict(column, reading='number', may_be_code=false, unreadable=0)}) %}
    {% endfor %}
    {% set texts = profiled.values() | selectattr('type', 'eq', 'text') | list %}
    {% if not texts %}{{ return(profiled) }}{% endif %}

    {% set memory, query = adlift._memory(), adlift._spelling_counts(input.sql, texts | map(attribute='sql') | list) %}
    {% if query not in memory %}{% do memory.update({query: adlift._fetch(query)}) %}{% endif %}
    {% set tallies = [] %}
    {% for column in texts %}
        {% set rows = memory[query] | selectattr('slot', 'eq', loop.index) | list %}
        {% do tallies.append(dict(zip(rows | map(attribute='spelling'), rows))) %}
    {% endfor %}
    {% for column in texts %}
        {% do column.update(adlift._reading(input, column, tallies[loop.index0], tallies)) %}
    {% endfor %}
    {{ return(profiled) }}
{% endmacro %}


{% macro _spelling_counts(from_sql, expressions) %}
    with cells as (
        select {{ adlift._explode('texts', 'slot', 'text') }}
        from (select {{ adlift._array(expressions, 'string') }} as texts from {{ from_sql }}) as input
    ),

    distinct_values as (
        select slot, text, count(*) as cells from cells where text is not null group by slot, text
    ),

    spelled as (
        {% set bare = adlift._bare_number('text') %}
        select
            *,
            case
                when {{ adlift._matches('text', '-?(0|[1-9][0-9]{0,17})') }} then 'whole'
                when {{ adlift._matches('text', '-?(0[.][0-9]+|[0-9]+[.]([0-9]{1,2}|[0-9]{4,}))([eE][+-]?[0-9]+)?') }} then 'plain'
                when {{ adlift._matches('text', '[0-9]+') }} then 'zero_padded'
                when lower(trim(text)) in ({{ adlift._text_list(adlift._spellings().missing) }}) then 'missing'
                when {{ adlift._flag('text') }} is not null then 'flag'
                when {{ adlift._is_number(bare, '.') }} and {{ adlift._is_number(bare, ',') }} then
                    case when text like '%,%' then 'unclear_comma' when text like '%.%' then 'unclear_point' else 'formatted' end
                when {{ adlift._is_number(bare, '.') }} then 'point'
                when {{ adlift._is_number(bare, ',') }} then 'comma'
                when {{ adlift._matches('lower(trim(text))', adlift._time_pattern()) }} then 'time'
                else 'other'
            end as spelling
        from distinct_values
    )

    select
        slot,
        spelling,
        sum(cells) as cells,
        sum(case when cells < 5 then cells else 0 end) as rare_cells,
        count(*) as levels,
        max(text like '%:%') as has_clock,
        min(text) as example
    from spelled
    group by slot, spelling
{% endmacro %}


{# Text that starts like a date, in any order and with the month in digits or in English. #}
{% macro _time_pattern() %}
    {% set month = '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*' %}
    {% set day, year = '(0?[1-9]|[12][0-9]|3[01])', '(19|20)[0-9]{2}' %}
    {% set dates = [
        year ~ '[-/.]' ~ day ~ '[-/.]' ~ day,
        day ~ '[-/.]' ~ day ~ '[-/.]' ~ year,
        day ~ '/' ~ day ~ '/[0-9]{2}',
        '(' ~ day ~ '[-/. ]+' ~ month ~ '|' ~ month ~ '[-/. ]+' ~ day ~ ')[-/., ]+(' ~ year ~ '|[0-9]{2})',
    ] %}
    {{ return('(' ~ dates | join('|') ~ ')([ t,].*)?') }}
{% endmacro %}


{% macro _cells(tallies, spellings) %}
    {% set total = namespace(cells=0) %}
    {% for tally in tallies %}
        {% for spelling in spellings if spelling in tally %}
            {% set total.cells = total.cells + tally[spelling].cells %}
        {% endfor %}
    {% endfor %}
    {{ return(total.cells) }}
{% endmacro %}


{% macro _reading(input, column, tally, all_tallies) %}
    {% set unmarked = ['whole', 'zero_padded', 'formatted', 'unclear_comma', 'unclear_point'] %}
    {% set filled = tally.values() | rejectattr('spelling', 'eq', 'missing') | list %}
    {% set cells = filled | sum(attribute='cells') %}
    {% set numbers = adlift._cells([tally], unmarked + ['plain', 'point', 'comma']) %}
    {% set flags = adlift._cells([tally], ['flag']) %}
    {% set reading = 'flag' if flags and flags + adlift._cells([tally], ['whole']) == cells
        else 'number' if 2 * numbers >= cells
        else 'time' if 2 * adlift._cells([tally], ['time']) >= cells
        else 'label' %}

    {% set decimal_mark = adlift._decimal_mark(input, column, tally, all_tallies) if reading == 'number' else '.' %}
    {% set fitting = {
        'flag': ['flag', 'whole'],
        'number': unmarked + ['flag'] + (['plain', 'point'] if decimal_mark == '.' else ['comma']),
        'time': ['time'],
        'label': [],
    }[reading] %}
    {% set unreadable = filled | rejectattr('spelling', 'in', fitting) | list %}
    {% set is_whole = not filled | rejectattr('spelling', 'in', ['whole', 'zero_padded', 'other']) | list %}
    {% set levels = tally.values() | sum(attribute='levels') %}
    {{ return({
        'reading': reading,
        'decimal_mark': decimal_mark,
        'iso_time': adlift._iso_time(input, column) if reading == 'time' else none,
        'is_formatted': decimal_mark == ',' or tally | reject('in', ['whole', 'zero_padded', 'plain', 'missing', 'flag']) | list | length > 0,
        'has_flags': flags > 0,
        'has_clock': tally.get('time', {}).get('has_clock'),
        'is_whole': is_whole,
        'is_zero_padded': 'zero_padded' in tally,
        'may_be_code': reading == 'number' and is_whole and 2 < levels <= 5000 and (input.csv is none or 'zero_padded' in tally),
        'has_numbers': numbers + flags > 0,
        'unreadable': unreadable | sum(attribute='cells'),
        'example': (unreadable | map(attribute='example') | min) if unreadable else none,
        'cells': cells,
        'levels': levels,
        'rare_share': (filled | sum(attribute='rare_cells')) / cells if cells else 0,
    }) }}
{% endmacro %}


{# 1,234 can be read in two ways. The column's other values settle it, or else the other columns'. #}
{% macro _decimal_mark(input, column, tally, all_tallies) %}
    {% if 'decimal_separator' in (input.csv or {}) %}{{ return(input.csv.decimal_separator) }}{% endif %}
    {% set points, commas = adlift._cells([tally], ['plain', 'point']), adlift._cells([tally], ['comma']) %}
    {% set unclear = tally.get('unclear_comma') or tally.get('unclear_point') %}
    {% if points or commas or not unclear %}{{ return(',' if commas > points else '.') }}{% endif %}

    {% set points, commas = adlift._cells(all_tallies, ['plain', 'point']), adlift._cells(all_tallies, ['comma']) %}
    {% if (points > 0) != (commas > 0) %}{{ return(',' if commas else '.') }}{% endif %}
    {% if 'unclear_comma' not in tally and not commas and (input.csv is none or adlift._csv_delimiter(input.path) != ';') %}
        {{ return('.') }}
    {% endif %}
    {% do adlift._mistake(
        input.place,
        '"' ~ unclear.example ~ '" in the column "' ~ column.name ~ '" may have a decimal mark or a thousands separator; '
        ~ ('convert it in "columns"' if input.csv is none else 'say which with csv: {decimal_separator: ","} or "."')
    ) %}
{% endmacro %}
