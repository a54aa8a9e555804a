{% macro adlift_spark__create_table_as(temporary, relation, compiled_code, language='sql') -%}
{%- if language == 'python' -%}
{{ compiled_code }}
save(model(dbtObj(spark.table), spark), {{ relation.render() | tojson }}, {{ (config.get('file_format') or 'parquet') | tojson }})
{%- else -%}
{{ spark__create_table_as(temporary, relation, compiled_code, language) }}
{%- endif -%}
{%- endmacro %}
