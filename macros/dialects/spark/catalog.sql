{% macro spark___describe(query) %}
    {% set families = {
        'string': 'text', 'varchar': 'text', 'char': 'text',
        'boolean': 'boolean',
        'tinyint': 'integer', 'smallint': 'integer', 'int': 'integer', 'bigint': 'integer', 'void': 'integer',
        'float': 'number', 'double': 'number', 'decimal': 'number',
        'date': 'date',
        'timestamp': 'timestamptz',
        'timestamp_ntz': 'timestamp',
    } %}
    {% set columns = [] %}
    {% for name, type in adapter.column_types(query) %}
        {% do columns.append({'name': name, 'type': families.get(modules.re.match('\\w+', type).group(), 'other')}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{% macro spark___fetch(query) %}
    {{ return(adlift._json_rows("select to_json(struct(*), map('ignoreNullFields', 'false')) from (" ~ query ~ ') as fetched')) }}
{% endmacro %}


{% macro spark___objection(query) %}
    {% set message = adapter.objection(query) %}
    {{ return(message | trim('.') if message else none) }}
{% endmacro %}
