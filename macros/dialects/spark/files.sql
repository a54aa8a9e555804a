{% macro spark___read_file(path, csv_options) %}
    {% if csv_options is not none %}
        {% do adlift._mistake('the file "' ~ path ~ '"', 'on Spark adlift reads Parquet files but not CSV; load it into a table, and name that as a source') %}
    {% endif %}
    {{ return('parquet.' ~ adlift._identifier(path)) }}
{% endmacro %}
