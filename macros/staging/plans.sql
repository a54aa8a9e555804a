{# A statement's rows, as dicts. run_query takes longer to guess their types than the statement to run. #}
{% macro _rows(statement) %}
    {% set cursor, rows = adapter.add_query(statement, auto_begin=false)[1], [] %}
    {% for row in cursor.fetchall() %}{% do rows.append(dict(zip(cursor.description | map('first'), row))) %}{% endfor %}
    {{ return(rows) }}
{% endmacro %}


{# The rows of a query on a small working table. dbt also compiles models before that is built. #}
{% macro _built_rows(model, query) %}
    {% set relation = ref('adlift', model) %}
    {{ return(adlift._rows(query.format(relation.render())) if execute and load_relation(relation) else []) }}
{% endmacro %}


{# SQL that a Python model wrote, by default the whole of the calling model. #}
{% macro _planned(name=none, by='adlift_stg_plans', otherwise='select null as unplanned') %}
    {% set rows = adlift._built_rows(by, "select plan from {} where name = '" ~ (name or model.name) ~ "'") %}
    {{ return(rows[0].plan if rows | length else otherwise) }}
{% endmacro %}


{# Stands in for a part that no study needs, since Python models cannot be disabled from the vars. #}
{% macro _no_rows(columns) %}
    select {{ columns }} from {{ ref('adlift', 'adlift_stg_run') }} where false
{% endmacro %}
