{# Stops the run unless dbt's Python has the library at this package's version. #}
{% macro _check_python_half() %}
    {% set relation = ref('adlift', 'adlift_int_python_half') %}
    {% if not execute or flags.WHICH not in ['run', 'build', 'retry'] %}{{ return('') }}{% endif %}

    {% set found = adlift._fetch('select * from ' ~ relation)[0] %}
    {% set needs_gci = 'gci' in adlift._studies() | map(attribute='learner') %}
    {% if not found.version %}
        {% set problem = 'is not installed' %}
    {% elif found.version != adlift._version() %}
        {% set problem = 'is at version ' ~ found.version ~ ' and the dbt package at ' ~ adlift._version() %}
    {% elif found.problem %}
        {% set problem = 'does not load (' ~ found.problem ~ ')' %}
    {% elif needs_gci and not found.has_gci %}
        {% set problem = 'lacks the libraries of the learner gci' %}
    {% else %}
        {{ return('') }}
    {% endif %}
    {% set extras = target.type.removeprefix('adlift_') ~ (',gci' if needs_gci else '') %}
    {% set command = 'make setup' if project_name == 'adlift' else 'pip install "./dbt_packages/adlift[' ~ extras ~ ']"' %}
    {% do adlift._mistake('the Python environment ' ~ found.environment, 'the Python half of adlift ' ~ problem ~ '; `' ~ command ~ '` fixes that') %}
{% endmacro %}
