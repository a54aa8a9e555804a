{# The fixed choices of a log study. docs/method.md gives the reasons. #}
{% macro _log_design() %}
    {% set minute, day = adlift._duration(seconds=60), adlift._duration(days=1) %}
    {{ return({
        'slots': [60 * minute, 30 * minute, 15 * minute, 5 * minute, minute],
        'rounded_hours': 4,
        'filling_days': 3,
        'lag_reach': adlift._duration(hours=26),
        'timed_placements': 30,
        'timed_events': 3000,
        'timed_events_per_user': 5,
        'timed_pairs': 300000,
        'screened_horizons': [60 * minute, day, 7 * day, 28 * day, 36500 * day],
        'categories': 12,
        'names_per_log': 8,
        'screened_users': 50000,
        'minor_sort_share': 0.05,
        'checkout': 5 * minute,
        'send_gap': 60 * minute,
        'longest_send': 180 * minute,
        'rival_ratio': 0.75,
        'reweight_limit_in_errors': 3,
        'least_reweight_limit': 20,
        'unreachable_false_alarms': 0.05,
        'controls_per_impression': 20,
        'unthinned_placements': 4,
        'ticks_per_impression': 4,
        'ages': [1792, 896, 448, 224, 112, 56, 28, 14, 7, 3, 1],
        'frequencies': [32, 16, 8, 4, 2, 1],
    }) }}
{% endmacro %}


{# Why a user leaves a log study, in the order in which the rules apply. `held_out` applies after `not_eligible`. #}
{% macro _log_rules() %}
    {{ return({
        'no_id': 'rows with no user id or a placeholder, each taken for one user',
        'not_eligible': 'not eligible',
        'exposed_earlier': 'exposed before the first day',
        'no_base': 'had not seen on_top_of',
        'in_audience': 'already in the audience',
        'unknown': 'unknown until their first impression',
        'exposed_later': 'first exposed after the last day',
        'unfinished': 'window not finished',
        'no_chance': 'no chance to be exposed that has a finished window',
        'held_out': 'in the holdout',
    }) }}
{% endmacro %}


{% macro _log_steps() %}
    {% set steps = {} %}
    {% for rule in adlift._log_rules() %}{% do steps.update({rule: loop.index}) %}{% endfor %}
    {{ return(steps) }}
{% endmacro %}


{# What a chance adds to a user's risk. They stay unexposed with the probability exp(-risk). #}
{% macro _risk(hazard) -%}
    -ln(greatest(1 - {{ hazard }}, 1e-3))
{%- endmacro %}


{# A Poisson count with mean 1, from a uniform number. #}
{% macro _poisson_count(uniform) -%}
    {%- set poisson = namespace(chance=0.36787944117144233, below=0) -%}
    case
        {%- for count in range(8) %}
        {%- set poisson.below = poisson.below + poisson.chance %}
        {%- set poisson.chance = poisson.chance / (count + 1) %}
        when {{ uniform }} < {{ poisson.below }}e0 then {{ count }}
        {%- endfor %}
        else 8
    end
{%- endmacro %}
