{# The comment of each relation, or none. #}
{% macro _comments(relations) %}
    {% if target.type == 'adlift_spark' %}{{ return(adapter.comments(relations)) }}{% endif %}
    {% set listed = "select lower(concat_ws('.', database_name, schema_name, {0}_name)), comment from duckdb_{0}s" %}
    {% set by_name, comments = {}, [] %}
    {% for name, comment in run_query(listed.format('table') ~ ' union all ' ~ listed.format('view')) %}{% do by_name.update({name: comment}) %}{% endfor %}
    {% for each in relations %}{% do comments.append(by_name.get([each.database, each.schema, each.identifier] | join('.') | lower)) %}{% endfor %}
    {{ return(comments) }}
{% endmacro %}


{% macro _set_comment(relation, comment) %}
    {% set statement = adlift._on('comment on {} {} is {}', "alter {} {} set tblproperties ('adlift.comment' = {})") %}
    {% do run_query(statement.format(relation.type, relation, adlift._text(comment))) %}
{% endmacro %}
