{# Looks at every input, so that a mistake stops the run before any work is done. #}
{% macro _check_inputs() %}
    {% do adlift._check_var_names() %}
    {% if execute and adlift._given_studies() is none %}
        {% do log('adlift: no studies are set, so no result changes. List them in the var adlift_studies; the README shows how.', info=true) %}
    {% endif %}
    {% do adlift._check_materializations(adlift._result_names()) %}
    {% do adlift._thresholds() %}
    {% do adlift._export_settings() %}
    {% do adlift._table_studies() %}
    {% if adlift._is_needed('log') %}{% do adlift._check_log_inputs() %}{% endif %}
{% endmacro %}


{# A misspelled var would be ignored without a word. dbt lists only those given with --vars. #}
{% macro _check_var_names() %}
    {% set known = adlift._var_names() %}
    {% for name in invocation_args_dict.get('vars') or {} if (name | string).startswith('adlift_') and name not in known %}
        {% do adlift._mistake('--vars', 'unknown var "' ~ name ~ '"' ~ adlift._suggestion(name, known)) %}
    {% endfor %}
{% endmacro %}
