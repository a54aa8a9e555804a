{#
    The select items of a measurement, which src/adlift/checks/catalogue.py judges. Without a `measure` it
    is of the whole arm. `gravest` is the worst status that the evidence supports. Further arguments are
    facts for the check's sentence.
#}
{% macro _measured(check, value, subject='null', measure='null', gravest="'fail'") -%}
    cast({{ measure }} as integer) as measure,
    '{{ check }}' as check_name,
    cast({{ subject }} as string) as subject,
    cast({{ value }} as double) as value,
    {{ gravest }} as gravest,
    {{ adlift._facts(**kwargs) }} as facts
{%- endmacro %}


{# `gravest` for a value that counts only on some condition, such as that it is beyond chance. #}
{% macro _only_if(condition) -%}
    case when {{ condition }} then 'fail' else 'pass' end
{%- endmacro %}


{% macro _threshold(check, status) -%}
    (select max(limits.{{ status }}) from {{ ref('adlift', 'adlift_stg_thresholds') }} as limits where limits.check_name = '{{ check }}')
{%- endmacro %}


{# How a check names one measure. #}
{% macro _measure_name(measures) -%}
    concat_ws(' ', {{ measures }}.outcome, '(' || nullif({{ measures }}.metric, 'converters') || ')')
{%- endmacro %}


{#
    How much data the diagnostics read. A cell is one feature of one unit, and the budgets are for
    each arm. docs/method.md says what each figure protects.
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
    }) }}
{% endmacro %}
