{# YAML lets people leave the brackets off a list of one. #}
{% macro _as_list(value) %}
    {% if value is none %}{{ return([]) }}{% endif %}
    {{ return(value | list if value is sequence and value is not string and value is not mapping else [value]) }}
{% endmacro %}


{# A list of names without repeats. YAML turns a name such as 2026 into a number. #}
{% macro _as_names(place, key, value) %}
    {% for name in adlift._as_list(value) if name is none or (name is iterable and name is not string) %}
        {% do adlift._mistake(place, key ~ ' must hold plain names, not "' ~ name ~ '"') %}
    {% endfor %}
    {{ return(adlift._as_list(value) | map('string') | unique(case_sensitive=true) | list) }}
{% endmacro %}


{# Many models need the same settings and the same look at the inputs, so each is worked out once a
   run. dbt's `graph` is the only object that all models share. #}
{% macro _memory() %}
    {{ return(graph.setdefault('adlift_' ~ invocation_id, {}) if execute else {}) }}
{% endmacro %}
