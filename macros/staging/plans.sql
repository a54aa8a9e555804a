{# The rows of a query on a small working table. dbt also compiles models before that is built. #}
{% macro _built_rows(model, query) %}
    {% set relation = ref('adlift', model) %}
    {{ return(run_query(query.format(relation.render())) if execute and load_relation(relation) else []) }}
{% endmacro %}


{# SQL that a Python model wrote, by default the whole of the calling model. #}
{% macro _planned(name=none, by='adlift_stg_plans', otherwise='select null as unplanned') %}
    {% set rows = adlift._built_rows(by, "select plan from {} where name = '" ~ (name or model.name) ~ "'") %}
    {{ return(rows[0][0] if rows | length else otherwise) }}
{% endmacro %}


{# Stands in for a part that no study needs, since Python models cannot be disabled from the vars. #}
{% macro _no_rows(columns) %}
    select {{ columns }} from {{ ref('adlift', 'adlift_stg_run') }} where false
{% endmacro %}
