{# The columns of a query, as a list of {name, type}. The type is one of text, boolean, integer,
   number, date, timestamp, timestamptz and other. #}
{% macro _describe(query) %}
    {{ return(adapter.dispatch('_describe', 'adlift')(query)) }}
{% endmacro %}

{% macro default___describe(query) %}
    {% set families = {
        'text': 'VARCHAR$|ENUM|UUID$',
        'boolean': 'BOOLEAN$',
        'integer': 'U?(TINY|SMALL|BIG|HUGE)INT$|U?INTEGER$',
        'number': 'DOUBLE$|FLOAT$|DECIMAL[(0-9,)]*$',
        'date': 'DATE$',
        'timestamptz': 'TIMESTAMP WITH TIME ZONE$|TIMESTAMPTZ',
        'timestamp': 'TIMESTAMP(_[A-Z]+)?$',
    } %}
    {% set described %}
        select to_json({
            'name': column_name,
            'type': case
                {% for family, pattern in families.items() %}
                when regexp_matches(column_type, '^({{ pattern }})') then '{{ family }}'
                {% endfor %}
                else 'other'
            end
        })
        from (describe {{ query }})
    {% endset %}
    {{ return(adlift._json_rows(described)) }}
{% endmacro %}


{# A query's rows as dicts. They travel as JSON, because dbt would turn the text "007" into 7. #}
{% macro _fetch(query) %}
    {{ return(adapter.dispatch('_fetch', 'adlift')(query)) }}
{% endmacro %}

{% macro default___fetch(query) %}
    {{ return(adlift._json_rows('select to_json(fetched) from (' ~ query ~ ') as fetched')) }}
{% endmacro %}

{% macro _json_rows(query) %}
    {% set rows = [] %}
    {% for row in run_query(query) %}{% do rows.append(fromjson(row[0])) %}{% endfor %}
    {{ return(rows) }}
{% endmacro %}


{# Why the engine would refuse a query, or none. Jinja cannot catch errors, so we ask first. #}
{% macro _objection(query) %}
    {{ return(adapter.dispatch('_objection', 'adlift')(query)) }}
{% endmacro %}

{% macro default___objection(query) %}
    {% set plan = 'json_serialize_plan(' ~ adlift._text(query) ~ ', optimize := false)' %}
    {% set message = adlift._fetch('select ' ~ plan ~ " ->> 'error_message' as message")[0].message %}
    {# A plan that only fails to serialize was understood. #}
    {% if not message or modules.re.search('Serializ|serializ(e|ation)( |$)', message.splitlines()[0]) %}
        {{ return(none) }}
    {% endif %}
    {{ return(message.split('\n\n')[0].split() | join(' ') | trim('.')) }}
{% endmacro %}
