{#
    An expression: the E-value of a ratio of rates (VanderWeele and Ding, 2017). A confounder
    would have to multiply both the chance of exposure and the outcome by this much to explain
    the ratio away. NULL unless the ratio is positive.
#}
{% macro e_value(amplifier) -%}
    {%- set ratio = adlift._double(amplifier) -%}
    {%- set away_from_one = 'greatest(' ~ ratio ~ ', 1 / ' ~ ratio ~ ')' -%}
    case when {{ ratio }} > 0
        then {{ away_from_one }} + sqrt({{ away_from_one }} * ({{ away_from_one }} - 1))
    end
{%- endmacro %}


{# An expression: the E-value of an interval's bound nearer to 1, and 1 if the interval holds 1. #}
{% macro e_value_bound(amplifier_low, amplifier_high) -%}
    case
        when {{ amplifier_low }} > 1 then {{ adlift.e_value(amplifier_low) }}
        when {{ amplifier_high }} < 1 then {{ adlift.e_value(amplifier_high) }}
        when {{ amplifier_low }} <= 1 and {{ amplifier_high }} >= 1 then 1
    end
{%- endmacro %}
