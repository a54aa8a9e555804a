{#
    The weighted two-sample test of means: one row a group. Its standard error allows for unequal
    weights. The standardised difference divides by the root of the arms' average variance.
#}
{% macro mean_test(relation, value, exposed, weight='1', group_by=[]) %}
    {{ return(adapter.dispatch('mean_test', 'adlift')(relation, value, exposed, weight, adlift._as_list(group_by))) }}
{% endmacro %}

{% macro default__mean_test(relation, value, exposed, weight, group_by) -%}
    {{ adlift._mean_statistics(
        '(' ~ adlift._value_tally(relation, value, exposed, weight, group_by) ~ ') as tally', group_by
    ) }}
{%- endmacro %}


{% macro _mean_statistics(tally, group_by) -%}
    {%- set groups = adlift._leading(group_by) -%}
    {%- set whole = adlift._partition_by(group_by) -%}
    -- Squares are taken about the mean, which keeps the digits of values such as timestamps.
    with mean_centres as (
        select
            *,
            {%- for arm in ['exposed', 'control'] %}
            sum({{ arm }}_weight * tally_value) over ({{ whole }})
            / nullif(sum({{ arm }}_weight) over ({{ whole }}), 0) as {{ arm }}_mean{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ tally }}
    ),

    mean_sums as (
        select
            {{ groups }}
            {%- for arm in ['exposed', 'control'] %}
            {%- set deviation = 'power(tally_value - ' ~ arm ~ '_mean, 2)' %}
            max({{ arm }}_mean) as {{ arm }}_mean,
            sum({{ arm }}_weight * {{ deviation }}) / nullif(sum({{ arm }}_weight), 0) as {{ arm }}_variance,
            sum({{ arm }}_square * {{ deviation }})
            / nullif(power(sum({{ arm }}_weight), 2), 0) as {{ arm }}_mean_variance,
            {%- endfor %}
            count(case when exposed_weight > 0 then 1 end) > 1
            or count(case when control_weight > 0 then 1 end) > 1 as varies
        from mean_centres
        {{ adlift._group_by(group_by) }}
    ),

    mean_scores as (
        select
            {{ groups }}
            exposed_mean,
            control_mean,
            sqrt(exposed_variance) as exposed_sd,
            sqrt(control_variance) as control_sd,
            case when varies then (exposed_mean - control_mean)
                / nullif(sqrt((exposed_variance + control_variance) / 2), 0) end as std_mean_diff,
            case when varies then (exposed_mean - control_mean)
                / nullif(sqrt(exposed_mean_variance + control_mean_variance), 0) end as mean_z
        from mean_sums
    )

    select
        *,
        {{ adlift._normal_p_value('mean_z') }} as mean_p
    from mean_scores
{%- endmacro %}
