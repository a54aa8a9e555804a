{# Python models cannot be disabled from the vars, so without a log study they are given no rows.
   They still import the library, and so wait for the model that checks it. #}
{% macro _no_log_rows(types) %}
    -- depends_on: {{ ref('adlift', 'adlift_int_propensity_training') }}
    {{ adlift._rows(types, []) }}
{% endmacro %}
