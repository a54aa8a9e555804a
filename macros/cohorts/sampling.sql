{# How far large studies are thinned. docs/method.md gives the reasons. #}
{% macro _sampling() %}
    {{ return({
        'unsampled_units': 200000,
        'least_draws': 100000,
        'draws_per_converter': 40,
        'training_rows': 200000,
        'training_cells': 10000000,
        'least_portfolio_training_rows': 30000,
        'portfolio_chances_per_training_row': 50,
        'portfolio_draws': 1500000,
        'portfolio_draws_per_converter': 12,
        'least_training_zeros': 20000,
        'training_zeros_per_converter': 15,
    }) }}
{% endmacro %}


{# A number in [0, 1). Draws from one key for different purposes are unrelated. #}
{% macro _uniform(key, purpose) %}
    {{ return('(' ~ adlift._hash([key, adlift._text(purpose)]) ~ ' / 9.223372036854778e18)') }}
{% endmacro %}


{# A user of the logs, as folds and standard errors know them. #}
{% macro _cluster_id(comparison, user) %}
    {{ return(adlift._hash([comparison ~ '.seed', user ~ '.user_key'])) }}
{% endmacro %}


{# How many events a comparison is worth: its relative variance is about one over this. #}
{% macro _information(exposed_converters, control_converters) -%}
    (1e0 * {{ exposed_converters }} * {{ control_converters }} / greatest({{ exposed_converters }} + {{ control_converters }}, 1))
{%- endmacro %}


{#
    The share of an arm's units to draw. Drawing n of N adds about 1/n - 1/N to the relative variance,
    more under uneven weights, so n is set to keep that far below 1 / `_information`.
#}
{% macro _draw_rate(arm_units, study_units, information) -%}
    {%- set sampling = adlift._sampling() -%}
    case
        when {{ study_units }} <= {{ sampling.unsampled_units }} or {{ arm_units }} <= {{ sampling.least_draws }} then 1e0
        else greatest(
            {{ sampling.least_draws }}e0 / {{ arm_units }},
            {{ information }} / ({{ information }} + {{ arm_units }} / {{ sampling.draws_per_converter }}e0)
        )
    end
{%- endmacro %}
