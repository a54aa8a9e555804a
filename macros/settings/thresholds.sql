{# The checks' thresholds with the user's changes, checked. #}
{% macro _thresholds() %}
    {% set thresholds = adlift._checks() %}
    {% set changes = var('adlift_thresholds', none) or {} %}
    {% do adlift._check_keys('adlift_thresholds', changes, [], thresholds) %}
    {% for check, limits in changes.items() %}
        {% set place = 'adlift_thresholds, ' ~ check %}
        {% do adlift._check_keys(place, limits, [], ['warn', 'fail']) %}
        {% for status, limit in limits.items() %}
            {% if limit is boolean or (limit is not none and not 0 <= limit | float(-1) < 1e150) %}
                {% do adlift._mistake(place, status ~ ' must be a number from 0 up, or null to turn it off, not "' ~ limit ~ '"') %}
            {% endif %}
            {% do thresholds.update({check: dict(thresholds[check], **{status: none if limit is none else limit | float})}) %}
        {% endfor %}
    {% endfor %}
    {{ return(thresholds) }}
{% endmacro %}


{#
    How much data the diagnostics read. A cell is one feature of one unit, and the budgets are for
    each arm. docs/checks.md says what each figure protects.
#}
{% macro _diagnostic_sizes() %}
    {{ return({
        'cells': 5000000,
        'cells_if_sampled': 600000,
        'least_units': 10000,
        'most_levels': 100,
        'least_level_units': 5,
        'giveaway_units': 2500,
        'least_giveaway_units': 20,
        'most_outsized_users': 20,
        'least_segment_users': 50,
    }) }}
{% endmacro %}
