{# Studies need Python models. dbt_project.yml enables the models on the same engines. #}
{% macro _check_engine() %}
    {% if target.type not in ['duckdb', 'adlift_spark'] %}
        {% do adlift._mistake('adlift_studies', 'studies need Python models, which adlift cannot run on a target of type ' ~ target.type ~ '; '
            ~ ('change its type to adlift_spark' if target.type == 'spark' else 'run them on DuckDB or Spark')
            ~ ', or remove this var and use only the macros') %}
    {% endif %}
{% endmacro %}
