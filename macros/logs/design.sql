{# The fixed choices of a log study. docs/event-logs.md gives the reason for each. #}
{% macro _log_design() %}
    {{ return({
        'ad_delay': adlift._duration(seconds=30),
        'clock_skew': adlift._duration(seconds=2),
        'horizons': {
            'last hour': adlift._duration(hours=1),
            'last day': adlift._duration(days=1),
            'last week': adlift._duration(days=7),
            'last 4 weeks': adlift._duration(days=28),
        },
        'categories': 12,
        'names_per_log': 8,
        'screened_users': 50000,
        'minor_sort_share': 0.05,
        'reweight_limit_in_errors': 3,
        'least_reweight_limit': 20,
        'impossible_risk': 20,
    }) }}
{% endmacro %}


{# Why a user leaves a log study, in the order in which the rules apply. #}
{% macro _log_rules() %}
    {{ return({
        'no_id': 'rows with no user id or a placeholder, each taken for one user',
        'dominant': 'an id with too many events to be one person',
        'not_eligible': 'not eligible',
        'exposed_earlier': 'exposed before the first day',
        'no_base': 'had not seen on_top_of',
        'in_audience': 'already in the audience',
        'unknown': 'unknown until their first impression',
        'exposed_later': 'first exposed after the last day',
        'unfinished': 'window not finished',
        'no_chance': 'no chance to be exposed that has a finished window',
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
