{#
    Every threshold behind a verdict. `none` means that the check never gives that status.
    The var `adlift_thresholds` overrides any of them: `{balance: {fail: 0.3}}`.
#}
{% macro _default_thresholds() %}
    {{ return({
        'balance': {'warn': 0.1, 'fail': 0.25},
        'overlap': {'warn': 0.05, 'fail': 0.1},
        'effective_size': {'warn': 100, 'fail': 30},
        'events': {'warn': 50, 'fail': 5},
        'null_outcome': {'warn': 0, 'fail': 0.02},
        'exposure_giveaway': {'warn': none, 'fail': 0.9},
        'outcome_giveaway': {'warn': 0.9, 'fail': 0.9},
        'exposed_lost': {'warn': 0.1, 'fail': 0.5},
        'outcomes_only_after_ads': {'warn': none, 'fail': 0.99},
        'dominant_id': {'warn': 0.01, 'fail': none},
        'unreachable_users': {'warn': 0.01, 'fail': none},
        'duplicate_rows': {'warn': 0, 'fail': none},
        'missing_days': {'warn': 0, 'fail': none},
        'missing_ids': {'warn': 0.1, 'fail': 0.5},
        'unreadable_times': {'warn': 0, 'fail': 0.1},
        'shared_event_ids': {'warn': 0.01, 'fail': 0.1},
        'unmatched_ids': {'warn': 0.5, 'fail': none},
        'no_activity': {'warn': 0, 'fail': none},
        'exposed_left_out': {'warn': 0.1, 'fail': none},
        'exposed_out_of_scope': {'warn': 0.5, 'fail': none},
        'missing_costs': {'warn': 0, 'fail': none},
        'spend_coverage': {'warn': 0.25, 'fail': none},
        'missing_values': {'warn': 0, 'fail': 0.5},
    }) }}
{% endmacro %}


{# The defaults with the user's changes, checked. #}
{% macro _thresholds() %}
    {% set thresholds = adlift._default_thresholds() %}
    {% set changes = var('adlift_thresholds', none) or {} %}
    {% do adlift._check_keys('adlift_thresholds', changes, [], thresholds) %}
    {% for check, limits in changes.items() %}
        {% set place = 'adlift_thresholds, ' ~ check %}
        {% do adlift._check_keys(place, limits, [], ['warn', 'fail']) %}
        {% for status, limit in limits.items() %}
            {% if limit is boolean or (limit is not none and not 0 <= limit | float(-1) < 1e150) %}
                {% do adlift._mistake(place, status ~ ' must be a number from 0 up, or null to turn it off, not "' ~ limit ~ '"') %}
            {% endif %}
            {% do thresholds[check].update({status: none if limit is none else limit | float}) %}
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
        'least_segment_users': 50,
    }) }}
{% endmacro %}
