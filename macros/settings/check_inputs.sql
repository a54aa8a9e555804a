{# Looks at every input, so that a mistake stops the run before any work is done. #}
{% macro _check_inputs() %}
    {% do adlift._check_python_half() %}
    {% if execute and adlift._given_studies() is none %}
        {% do log('adlift: no studies are set, so no result changes. List them in the var adlift_studies; the README shows how.', info=true) %}
    {% endif %}
    {% do adlift._export_settings() %}
    {% do adlift._table_studies() %}
    {% if adlift._is_needed('log') %}{% do adlift._check_log_inputs() %}{% endif %}
{% endmacro %}
