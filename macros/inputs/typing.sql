{# The one place where a column gets its type. Text columns must have been through `_profile`. #}

{% macro _spellings() %}
    {{ return({
        'true': ['true', 't', 'yes', 'y', 'on'],
        'false': ['false', 'f', 'no', 'n', 'off'],
        'missing': ['', 'na', 'n/a', '#n/a', 'nan', 'null', 'none', '-', '\\n', 'inf', '-inf', 'infinity', '-infinity'],
    }) }}
{% endmacro %}


{# A finite double, or NULL. Flags are 0 and 1, and times are days. #}
{% macro _as_number(column) %}
    {% if column.type in ['boolean', 'integer'] %}{{ return(adlift._double(column.sql)) }}{% endif %}
    {% if column.type == 'number' %}{{ return(adlift._finite(column.sql)) }}{% endif %}
    {% if column.type != 'text' or column.reading == 'time' %}
        {{ return(adlift._finite(adlift._days_since_1970(column.get('iso_time') or column.sql))) }}
    {% endif %}

    {% set digits = 'cast(' ~ column.sql ~ ' as string)' %}
    {% if column.is_formatted %}
        {% set bare = adlift._bare_number(digits) %}
        {% set thousands = ',' if column.decimal_mark == '.' else '.' %}
        {% set digits = 'case when ' ~ adlift._is_number(bare, column.decimal_mark)
            ~ ' then replace(replace(' ~ bare ~ ", '" ~ thousands ~ "', ''), ',', '.') end" %}
    {% endif %}
    {% set number = adlift._finite('try_cast(' ~ digits ~ ' as double)') %}
    {{ return('coalesce(' ~ adlift._flag(column.sql) ~ ', ' ~ number ~ ')' if column.has_flags else number) }}
{% endmacro %}


{# Text without its padding, or NULL if nothing is left. A whole number has no decimals. #}
{% macro _as_label(column) %}
    {% set text = 'cast(' ~ column.sql ~ ' as string)' %}
    {% if column.type == 'text' %}{{ return('nullif(trim(' ~ text ~ "), '')") }}{% endif %}
    {{ return(adlift._remove_matches(adlift._number_text(column.sql), '[.]0*$|^nan$') if column.type == 'number' else text) }}
{% endmacro %}


{# A user id as text, so that ids of different types join. NULL for a blank or a placeholder. #}
{% macro _as_user_id(column) %}
    {% set id = adlift._as_label(column) %}
    {% if column.type == 'text' %}
        {# A column of whole numbers with a blank in it is often saved as 7.0. #}
        {% set id = 'case when ' ~ id ~ " like '%.0' and " ~ adlift._matches(id, '[0-9]+[.]0')
            ~ ' then left(' ~ id ~ ', length(' ~ id ~ ') - 2) else ' ~ id ~ ' end' %}
    {% endif %}
    {% set ignored = adlift._as_names('vars', 'adlift_ignore_ids', var('adlift_ignore_ids', none)) + ([''] if column.type == 'number' else []) %}
    {{ return('(case when ' ~ id ~ ' not in (' ~ adlift._text_list(ignored) ~ ') then ' ~ id ~ ' end)' if ignored else id) }}
{% endmacro %}


{# A CSV column in the type that a table would give it, for the user's own SQL. #}
{% macro _as_natural(column) %}
    {% if not column.cells %}{{ return('null') }}{% endif %}
    {% if column.reading == 'flag' %}{{ return('(' ~ adlift._as_number(column) ~ ' = 1)') }}{% endif %}
    {% if column.reading == 'time' %}
        {{ return('try_cast(' ~ column.iso_time ~ (' as timestamp)' if column.has_clock else ' as date)')) }}
    {% endif %}
    {% if column.reading != 'number' or column.is_zero_padded or column.unreadable > 0.01 * column.cells %}{{ return(adlift._as_label(column)) }}{% endif %}
    {% if column.is_whole and not column.is_formatted %}{{ return('try_cast(' ~ column.sql ~ ' as bigint)') }}{% endif %}
    {{ return(adlift._as_number(column)) }}
{% endmacro %}


{% macro _flag(text) %}
    {% set word, spellings = 'lower(trim(cast(' ~ text ~ ' as string)))', adlift._spellings() %}
    {{ return(
        '(case when ' ~ word ~ ' in (' ~ adlift._text_list(spellings['true']) ~ ') then 1e0'
        ~ ' when ' ~ word ~ ' in (' ~ adlift._text_list(spellings['false']) ~ ') then 0e0 end)'
    ) }}
{% endmacro %}


{# Without currency signs and spacing; (5) is -5, and 5% is 0.05. #}
{% macro _bare_number(text) %}
    {% set bare = adlift._remove_matches(text, "[\\s\u00a0\u202f'\u2019$€£¥)]") %}
    {{ return('replace(translate(' ~ bare ~ ", '(\u2212', '--'), '%', 'e-2')") }}
{% endmacro %}


{% macro _is_number(bare, decimal_mark) %}
    {% set thousands = ',' if decimal_mark == '.' else '.' %}
    {% set whole, fraction = '([0-9]+|[1-9][0-9]{0,2}([' ~ thousands ~ '][0-9]{3})+)', '[' ~ decimal_mark ~ '][0-9]' %}
    {{ return(adlift._matches(bare, '[+-]?(' ~ whole ~ '(' ~ fraction ~ '*)?|' ~ fraction ~ '+)([eE][+-]?[0-9]+)?')) }}
{% endmacro %}
