{# Stops the run unless dbt's Python has the library at this package's version. #}
{% macro _check_python_half() %}
    {% set relation = ref('adlift', 'adlift_int_python_half') %}
    {% if not execute or flags.WHICH not in ['run', 'build', 'retry'] %}{{ return('') }}{% endif %}

    {% set found = adlift._fetch('select * from ' ~ relation)[0] %}
    {% if not found.version %}
        {% set problem = 'is not installed' %}
    {% elif found.version != adlift._version() %}
        {% set problem = 'is at version ' ~ found.version ~ ' and the dbt package at ' ~ adlift._version() %}
    {% elif found.problem %}
        {% set problem = 'does not load (' ~ found.problem ~ ')' %}
    {% else %}
        {{ return('') }}
    {% endif %}
    {% set command = 'make setup' if project_name == 'adlift' else 'pip install "./dbt_packages/adlift[' ~ target.type.removeprefix('adlift_') ~ ']"' %}
    {% do adlift._mistake('the Python environment ' ~ found.environment, 'the Python half of adlift ' ~ problem ~ '; `' ~ command ~ '` fixes that') %}
{% endmacro %}
