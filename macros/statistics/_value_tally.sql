{#
    The sufficient sums of the rank and mean tests: one row a group and distinct value, with each
    arm's count, weight and squared weight. Rows with no finite value, no exposure or no weight
    are left out.
#}
{% macro _value_tally(relation, value, exposed, weight, group_by) -%}
    select
        {{ adlift._leading(group_by) }}
        tally_value,
        {%- for arm, in_arm in [('exposed', 'tally_exposed = 1'), ('control', 'tally_exposed = 0')] %}
        count(case when {{ in_arm }} then 1 end) as {{ arm }}_units,
        sum(case when {{ in_arm }} then tally_weight else 0 end) as {{ arm }}_weight,
        sum(case when {{ in_arm }} then tally_weight * tally_weight else 0 end) as {{ arm }}_square
        {{- ',' if not loop.last }}
        {%- endfor %}
    from (
        select
            {{ adlift._leading(group_by) }}
            {{ adlift._finite(value) }} as tally_value,
            {{ adlift._double(exposed) }} as tally_exposed,
            {{ adlift._finite(weight) }} as tally_weight
        from {{ relation }}
    ) as typed
    where tally_value is not null and tally_exposed in (0, 1) and tally_weight > 0
    group by {{ adlift._leading(group_by) }} tally_value
{%- endmacro %}


{# The opening of a window over one group. #}
{% macro _partition_by(group_by) -%}
    {{ 'partition by ' ~ group_by | join(', ') if group_by }}
{%- endmacro %}


{% macro _tally_sums() %}
    {{ return(['exposed_units', 'exposed_weight', 'exposed_square', 'control_units', 'control_weight', 'control_square']) }}
{% endmacro %}
