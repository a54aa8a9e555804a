{# The comment of each relation, or none. #}
{% macro _comments(relations) %}
    {% if target.type == 'adlift_spark' %}{{ return(adapter.comments(relations)) }}{% endif %}
    {% set names, by_name, comments = [], {}, [] %}
    {% for each in relations %}{% do names.append([each.database, each.schema, each.identifier] | join('.') | lower) %}{% endfor %}
    {% set listed = "select lower(concat_ws('.', database_name, schema_name, {0}_name)) as name, comment from duckdb_{0}s" %}
    {% set own %}name in ({% for name in names %}{{ adlift._text(name) }}{{ ', ' if not loop.last }}{% endfor %}){% endset %}
    {% for row in adlift._rows('from (' ~ listed.format('table') ~ ' union all ' ~ listed.format('view') ~ ') where ' ~ own) %}
        {% do by_name.update({row.name: row.comment}) %}
    {% endfor %}
    {% for name in names %}{% do comments.append(by_name.get(name)) %}{% endfor %}
    {{ return(comments) }}
{% endmacro %}


{% macro _set_comment(relation, comment) %}
    {% set statement = adlift._on('comment on {} {} is {}', "alter {} {} set tblproperties ('adlift.comment' = {})") %}
    {% do adlift._rows(statement.format(relation.type, relation, adlift._text(comment))) %}
{% endmacro %}
