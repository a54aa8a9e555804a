{% macro _log_settings(study) %}
    {% do adlift._mistake(study.place, 'the key "table" is required') %}
{% endmacro %}
