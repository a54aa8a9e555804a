{#
    Every check behind a verdict, a cause before its symptoms: `reason` gives the first that objects.

    warn, fail  its thresholds; none if it never gives that status. `adlift_thresholds` overrides them
    is_floor    low values object, not high ones
    withholds   what a warning takes out of the results, beside leaving the lift: totals or money
    is_slight   a warning of it bounds the harm, so any other comes first
    informs     its message is shown for a pass too
#}
{% macro _checks() %}
    {% set defect = {'warn': 0.01, 'fail': 0.03, 'is_slight': true} %}
    {{ return({
        'timing': {'warn': none, 'fail': 600, 'informs': true},
        'exposure_giveaway': {'warn': none, 'fail': 0.9},
        'outcome_giveaway': {'warn': 0.9, 'fail': 0.9},
        'outcomes_only_after_ads': {'warn': none, 'fail': 0.99},
        'missing_ids': {'warn': 0.03, 'fail': 0.5, 'withholds': 'totals'},
        'missing_costs': {'warn': 0.03, 'fail': none, 'withholds': 'money'},
        'duplicate_impressions': {'warn': 0.03, 'fail': none, 'withholds': 'money'},
        'exposed_lost': {'warn': 0.1, 'fail': 0.5},
        'exposed_left_out': {'warn': 0.1, 'fail': none},
        'unmatched_ids': {'warn': 0.5, 'fail': none},
        'unreadable_times': defect,
        'missing_days': defect,
        'shared_event_ids': defect,
        'duplicate_rows': defect,
        'missing_values': defect,
        'lasting_controls': {'warn': 100, 'fail': 30, 'is_floor': true},
        'overlap': {'warn': 0.05, 'fail': 0.1},
        'null_outcome': {'warn': 0, 'fail': 0.02},
        'effective_size': {'warn': 100, 'fail': 30, 'is_floor': true},
        'prior_outcome': {'warn': none, 'fail': 0.25},
        'balance': {'warn': 0.1, 'fail': 0.25},
        'concentration': {'warn': 0.15, 'fail': 0.3},
        'events': {'warn': 50, 'fail': 5, 'is_floor': true},
        'possible_rate': {'warn': none, 'fail': 0},
        'rounded_times': {'warn': 600, 'fail': none, 'informs': true},
        'spend_coverage': {'warn': 0.25, 'fail': none},
        'exposed_out_of_scope': {'warn': 0.5, 'fail': none},
        'no_activity': {'warn': 0, 'fail': none},
        'unreachable_users': {'warn': 0.01, 'fail': none},
        'dominant_id': {'warn': 0.01, 'fail': none, 'is_slight': true},
    }) }}
{% endmacro %}


{# The names of the checks that have a property, as an SQL list. #}
{% macro _checks_that(property, value=true) %}
    {% set names = [] %}
    {% for name, check in adlift._checks().items() if check.get(property) == value %}{% do names.append(name) %}{% endfor %}
    {{ return('(' ~ adlift._text_list(names) ~ ')') }}
{% endmacro %}


{# Select items: a check's name, value, threshold and status. `conditions` are those of `_check_status`. #}
{% macro _judged(check, value, warn_if='true', fail_if='true') -%}
    {%- set status = adlift._check_status(check, value, warn_if, fail_if) -%}
    '{{ check }}' as check_name,
    {{ value }} as value,
    {{ adlift._check_threshold(check, value, status) }} as threshold,
    {{ status }} as status
{%- endmacro %}


{# How a check names one measure. #}
{% macro _measure_name(measures) -%}
    concat_ws(' ', {{ measures }}.outcome, '(' || nullif({{ measures }}.metric, 'converters') || ')')
{%- endmacro %}
