{# Checks a relation's keys. While dbt parses, this also puts a source or ref into the lineage. #}
{% macro _check_relation(place, relation, flags=[]) %}
    {% do adlift._check_keys(place, relation, [], ['path', 'source', 'table', 'package', 'ref', 'where', 'columns', 'csv', 'timezone'] + flags) %}
    {% for key in flags if key in relation and relation[key] is not boolean %}
        {% do adlift._mistake(place, key ~ ' must be true or false, not "' ~ relation[key] ~ '"') %}
    {% endfor %}
    {% set naming = ['path', 'source', 'table', 'package', 'ref'] | select('in', relation) | list %}
    {% if naming not in [['path'], ['source', 'table'], ['package', 'ref'], ['ref']] %}
        {% do adlift._mistake(place, 'write {path: file}, {source: name, table: name} or {package: name, ref: name}') %}
    {% endif %}
    {% for key in naming + ['where', 'timezone'] if key in relation and relation[key] is not string %}
        {% do adlift._mistake(place, key ~ ' must be text, not "' ~ relation[key] ~ '"') %}
    {% endfor %}
    {% do adlift._check_keys(
        place ~ ', csv', relation.get('csv') or {}, [],
        ['delim', 'quote', 'escape', 'skip', 'encoding', 'decimal_separator', 'dateformat', 'timestampformat']
    ) %}
    {% do adlift._check_choice(place ~ ', csv', 'decimal_separator', (relation.get('csv') or {}).get('decimal_separator', '.'), ['.', ',']) %}
    {% if (relation.get('columns') or {}) is not mapping %}
        {% do adlift._mistake(place, 'columns must map our names to yours, as in {user_id: customer}') %}
    {% endif %}
    {% for name, theirs in (relation.get('columns') or {}).items() if theirs is mapping %}
        {% do adlift._check_keys(place ~ ', columns, ' ~ name, theirs, ['sql'], []) %}
    {% endfor %}
{% endmacro %}


{# The dbt relation behind a source or ref, or none for a file. #}
{% macro _dbt_relation(relation) %}
    {% if 'source' in relation %}{{ return(source(relation.source, relation.table)) }}{% endif %}
    {% if 'package' in relation %}{{ return(ref(relation.package, relation.ref)) }}{% endif %}
    {{ return(ref(project_name, relation.ref) if 'ref' in relation else none) }}
{% endmacro %}


{# Whether the relation can be read now. dbt also compiles models before their inputs are built. #}
{% macro _is_readable(relation) %}
    {% set found = adlift._dbt_relation(relation) %}
    {% if not execute %}{{ return(false) }}{% endif %}
    {{ return(
        found is none
        or flags.WHICH in ['run', 'build', 'retry']
        or adlift._objection('select * from ' ~ found) is none
    ) }}
{% endmacro %}


{# What follows `from`, with its columns: {sql, columns, csv}. `csv` is none unless it is a CSV file. #}
{% macro _open_base(place, relation, expected) %}
    {% set found = adlift._dbt_relation(relation) %}
    {% if found is not none and found.is_cte %}
        {% do adlift._mistake(place, 'the model "' ~ relation.ref ~ '" is ephemeral, so its columns cannot be looked up; make it a view') %}
    {% endif %}
    {% set is_csv = found is none and ('csv' in relation or modules.re.search('(?i)[.](csv|tsv|txt)([.](gz|zst))?$', relation.path)) %}
    {% set csv = (relation.get('csv') or {}) if is_csv else none %}
    {% set sql = adlift._read_file(relation.path, csv) if found is none else found | string %}
    {% set objection = adlift._objection('select * from ' ~ sql) %}
    {% if objection %}
        {% do adlift._mistake(place, 'cannot read "' ~ (found or relation.path) ~ '": ' ~ objection
            ~ ('; save it as UTF-8, or add csv: {encoding: latin-1} or utf-16' if 'unicode' in objection | lower else '')) %}
    {% endif %}
    {% set base = {'sql': sql, 'columns': adlift._columns_by_key(sql), 'csv': csv} %}
    {{ return(adlift._below_title(relation, base, expected) if is_csv and 'skip' not in csv else base) }}
{% endmacro %}


{# A spreadsheet pads a title row with delimiters, so that it passes for the header. #}
{% macro _below_title(relation, base, expected) %}
    {% if not expected or expected | select('in', base.columns) | list %}{{ return(base) }}{% endif %}
    {% for skip in range(1, 11) %}
        {% set sql = adlift._read_file(relation.path, dict(base.csv, skip=skip)) %}
        {% set columns = {} if adlift._objection('select * from ' ~ sql) else adlift._columns_by_key(sql) %}
        {% if expected | select('in', columns) | list %}{{ return(dict(base, sql=sql, columns=columns)) }}{% endif %}
    {% endfor %}
    {{ return(base) }}
{% endmacro %}


{% macro _columns_by_key(from_sql) %}
    {% set columns = {} %}
    {% for column in adlift._describe('select * from ' ~ from_sql) %}
        {% set key = adlift._column_key(column.name) %}
        {% do columns.update({key: dict(column, key=key, name=column.name.strip(), sql=adlift._identifier(column.name))}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# Letter case and stray spaces do not tell columns apart. #}
{% macro _column_key(name) %}
    {{ return((name | string).split() | join(' ') | lower) }}
{% endmacro %}
