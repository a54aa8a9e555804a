{#
    Opens a relation for reading, with its `where` and `columns` applied. Call it only when
    `_is_readable`.

    expected    names of columns that tell a CSV file's header from a title above it
    conditions  more of the user's SQL, as {key: condition}; each becomes the column adlift_<key>

    Returns {sql, columns, csv, path, place}: a subquery, and its columns by `_column_key`, each
    {key, name, sql, type}. Text columns are still text: see `_profile` and `_as_number`.
#}
{% macro _open(place, relation, expected=[], conditions={}) %}
    {% set memory = adlift._memory() %}
    {% set memory_key = ['open', relation, expected, conditions] | string %}
    {% if memory_key not in memory %}
        {% do memory.update({memory_key: adlift._open_anew(place, relation, expected, conditions)}) %}
    {% endif %}
    {{ return(dict(memory[memory_key], place=place)) }}
{% endmacro %}


{% macro _open_anew(place, relation, expected, conditions) %}
    {% do adlift._check_timezone(place ~ ', timezone', relation.get('timezone', 'UTC')) %}
    {% set mapping = relation.get('columns') or {} %}
    {% set expected_keys, users_sql = [], {} %}
    {% for name in expected + mapping.values() | reject('mapping') | list %}
        {% do expected_keys.append(adlift._column_key(name)) %}
    {% endfor %}
    {% for name, theirs in mapping.items() if theirs is mapping %}
        {% do users_sql.update({'columns, ' ~ name: theirs.sql | string}) %}
    {% endfor %}
    {% for key, condition in dict(conditions, where=relation.get('where')).items() if condition is not none %}
        {% do users_sql.update({key: condition | string}) %}
    {% endfor %}

    {% set base = dict(adlift._open_base(place, relation, expected_keys), place=place, path=relation.get('path')) %}
    {% if base.csv is not none %}{% set base = adlift._typed_for_users_sql(base, users_sql.values() | join(' ')) %}{% endif %}

    {% set columns, selected = dict(base.columns), ['*'] %}
    {% for name, theirs in mapping.items() %}
        {% set key = adlift._column_key(name) %}
        {% set column = {'type': none, 'sql': theirs.sql} if theirs is mapping else adlift._column(base, 'columns, ' ~ name, theirs) %}
        {# Under its own name where that is free, so that later SQL of the user's can mention it. #}
        {% set alias = adlift._identifier('adlift_mapped_' ~ loop.index if key in base.columns else name | string) %}
        {% do selected.append(adlift._enclosed(column.sql) ~ ' as ' ~ alias) %}
        {% if theirs is mapping %}{% do adlift._check_sql(place, 'columns, ' ~ name, selected, base.sql) %}{% endif %}
        {% do columns.update({key: dict(column, key=key, name=name | string, sql=alias)}) %}
    {% endfor %}
    {% for key, condition in conditions.items() if condition is not none %}
        {% do selected.append('coalesce(cast(' ~ adlift._enclosed(condition) ~ ' as boolean), false) as adlift_' ~ key) %}
        {% do adlift._check_sql(place, key, selected, base.sql) %}
    {% endfor %}
    {# Spark would read `where (is_member)` as an alias and its list of columns. #}
    {% set filtered = base.sql ~ (' where true and ' ~ adlift._enclosed(relation.where) if 'where' in relation else '') %}
    {% if 'where' in relation %}{% do adlift._check_sql(place, 'where', selected, filtered) %}{% endif %}

    {% set sql = '(select ' ~ selected | join(', ') ~ ' from ' ~ filtered ~ ')' %}
    {% set computed = columns.values() | selectattr('type', 'none') | list %}
    {% if computed %}
        {% for described in adlift._describe('select ' ~ computed | join(', ', 'sql') ~ ' from ' ~ sql ~ ' as input') %}
            {% do computed[loop.index0].update(type=described.type) %}
        {% endfor %}
    {% endif %}
    {{ return(dict(base, sql=sql, columns=columns)) }}
{% endmacro %}


{# `age > 30` should work on a CSV file as on a table, so the columns that the user's SQL mentions get
   their types first. Our own code keeps reading their text, under another name. #}
{% macro _typed_for_users_sql(base, users_sql) %}
    {% set mentioned = [] %}
    {% for key, column in base.columns.items()
        if modules.re.search('(?<![\\w\'])' ~ modules.re.escape(key) ~ '(?![\\w\'])', users_sql | lower) %}
        {% do mentioned.append(column) %}
    {% endfor %}
    {% if not mentioned %}{{ return(base) }}{% endif %}

    {% set profiled = adlift._profile(base, mentioned) %}
    {% set columns, selected = {}, [] %}
    {% for key, column in base.columns.items() %}
        {% set is_mentioned = key in profiled %}
        {% do selected.append((adlift._as_natural(profiled[key]) if is_mentioned else column.sql) ~ ' as ' ~ adlift._identifier(column.name)) %}
        {% if is_mentioned %}{% do selected.append(column.sql ~ ' as adlift_text_' ~ loop.index) %}{% endif %}
        {% do columns.update({key: dict(column, sql='adlift_text_' ~ loop.index if is_mentioned else adlift._identifier(column.name))}) %}
    {% endfor %}
    {{ return(dict(base, sql='(select ' ~ selected | join(', ') ~ ' from ' ~ base.sql ~ ') as typed', columns=columns)) }}
{% endmacro %}


{# The line break ends any comment in the user's SQL. #}
{% macro _enclosed(sql) %}
    {{ return('(' ~ sql ~ '\n)') }}
{% endmacro %}


{% macro _check_sql(place, key, selected, from_sql) %}
    {% set objection = adlift._objection('select ' ~ selected | join(', ') ~ ' from ' ~ from_sql) %}
    {% if objection %}{% do adlift._mistake(place, 'the SQL in ' ~ key ~ ' does not run: ' ~ objection) %}{% endif %}
{% endmacro %}
