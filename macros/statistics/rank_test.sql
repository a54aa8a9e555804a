{#
    The weighted Mann-Whitney-Wilcoxon test with ties: one row a group. docs/method.md has the
    formulas. Rows are summed by value and never joined in pairs, so the cost is one sort.
#}
{% macro rank_test(relation, value, exposed, weight='1', group_by=[]) %}
    {{ return(adapter.dispatch('rank_test', 'adlift')(relation, value, exposed, weight, adlift._as_list(group_by))) }}
{% endmacro %}

{% macro default__rank_test(relation, value, exposed, weight, group_by) -%}
    {{ adlift._rank_statistics(
        '(' ~ adlift._value_tally(relation, value, exposed, weight, group_by) ~ ') as tally', group_by
    ) }}
{%- endmacro %}


{% macro _rank_statistics(tally, group_by) -%}
    {%- set groups = adlift._leading(group_by) -%}
    {%- set so_far = adlift._partition_by(group_by) ~ ' order by tally_value rows unbounded preceding' -%}
    {%- set others = {'exposed': 'control', 'control': 'exposed'} -%}
    -- Weights become shares only after the sums, since a window of totals would copy every row again.
    with rank_places as (
        select
            {{ groups }}
            {%- for arm in others %}
            {{ arm }}_weight,
            {{ arm }}_square,
            sum({{ arm }}_weight) over ({{ so_far }}) - {{ arm }}_weight / 2 as {{ arm }}_below,
            {%- endfor %}
            {{ adlift._double('exposed_units + control_units') }} as tied
        from {{ tally }}
    ),

    rank_sums as (
        select
            {{ groups }}
            {%- for arm, other in others.items() %}
            nullif(sum({{ arm }}_weight), 0) as {{ arm }}_total,
            sum({{ arm }}_square) as {{ arm }}_moment_0,
            sum({{ arm }}_square * {{ other }}_below) as {{ arm }}_moment_1,
            sum({{ arm }}_square * {{ other }}_below * {{ other }}_below) as {{ arm }}_moment_2,
            sum({{ arm }}_weight * {{ arm }}_weight * {{ arm }}_weight) as {{ arm }}_cubes,
            sum({{ arm }}_weight * {{ arm }}_weight * {{ other }}_weight) as {{ arm }}_mixed_cubes,
            {%- endfor %}
            sum(exposed_weight * control_below) as u,
            count(*) as distinct_values,
            sum(tied) as n,
            sum(tied * (tied - 1)) as tied_pairs,
            sum(tied * (tied - 1) * (tied - 2)) as tied_triples
        from rank_places
        {{ adlift._group_by(group_by) }}
    ),

    rank_shares as (
        select
            *,
            u / exposed_total / control_total as exposed_placement,
            1 - u / exposed_total / control_total as control_placement,
            exposed_moment_0 / power(exposed_total, 2) as a2,
            control_moment_0 / power(control_total, 2) as b2,
            {%- for arm, other in others.items() %}
            {{ '+' if not loop.first }} ({{ arm }}_cubes / {{ arm }}_total + 3 * {{ arm }}_mixed_cubes / {{ other }}_total) / power({{ arm }}_total, 2) / 8
            {%- endfor %} as weighted_triple_ties
        from rank_sums
    ),

    -- A unit's placement is the share of the other arm below it, ties as half.
    rank_variances as (
        select
            *,
            a2 * b2 * (1 - tied_pairs / nullif(n * (n - 1), 0)) / 4
            + (a2 * (1 - b2) + b2 * (1 - a2))
            * (1 - coalesce(tied_triples / nullif(n * (n - 1) * (n - 2), 0), 0)) / 12 as null_variance,
            {%- for arm, other in others.items() %}
            {{ '+' if not loop.first }} (
                {{ arm }}_moment_2 / power({{ other }}_total, 2)
                - 2 * {{ arm }}_placement * {{ arm }}_moment_1 / {{ other }}_total
                + power({{ arm }}_placement, 2) * {{ arm }}_moment_0
            ) / power({{ arm }}_total, 2)
            {%- endfor %} as placement_variance,
            exposed_placement - 0.5 as shift
        from rank_shares
    ),

    rank_scores as (
        select
            {{ groups }}
            exposed_placement as rank_effect,
            case when distinct_values > 1 and null_variance > 0
                then shift / sqrt(null_variance) end as rank_z,
            -- Placements do not vary once the arms are wholly apart.
            case when distinct_values > 1 and placement_variance > 1e-9 * null_variance
                then shift / sqrt(placement_variance) end as placement_z,
            case when distinct_values > 1 and weighted_triple_ties < 1
                then shift * sqrt(12 / (1 - weighted_triple_ties)) end as rank_imbalance
        from rank_variances
    )

    select
        {{ groups }}
        rank_effect,
        rank_z,
        {{ adlift._normal_p_value('coalesce(placement_z, rank_z)') }} as rank_p,
        rank_imbalance
    from rank_scores
{%- endmacro %}
