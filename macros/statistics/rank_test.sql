{#
    The weighted Mann-Whitney-Wilcoxon test with ties: one row a group. docs/checks.md has the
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
    {%- set whole = adlift._partition_by(group_by) -%}
    {%- set so_far = whole ~ ' order by tally_value rows unbounded preceding' -%}
    with rank_shares as (
        select
            {{ groups }}
            tally_value,
            {{ adlift._double('exposed_units + control_units') }} as tied,
            {%- for arm in ['exposed', 'control'] %}
            {%- set total = 'nullif(sum(' ~ arm ~ '_weight) over (' ~ whole ~ '), 0)' %}
            {{ arm }}_weight / {{ total }} as {{ arm }}_share,
            {{ arm }}_square / power({{ total }}, 2) as {{ arm }}_square{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ tally }}
    ),

    -- A value's placement is the share of the other arm below it, ties as half, less one half.
    rank_placements as (
        select
            *,
            sum(control_share) over ({{ so_far }}) - control_share / 2 - 0.5 as exposed_placement,
            sum(exposed_share) over ({{ so_far }}) - exposed_share / 2 - 0.5 as control_placement
        from rank_shares
    ),

    rank_sums as (
        select
            {{ groups }}
            count(*) as distinct_values,
            sum(tied) as n,
            sum(tied * (tied - 1)) as tied_pairs,
            sum(tied * (tied - 1) * (tied - 2)) as tied_triples,
            sum(power((exposed_share + control_share) / 2, 3)) as weighted_triple_ties,
            sum(exposed_share * exposed_placement) as shift,
            sum(exposed_square) as a2,
            sum(control_square) as b2,
            sum(exposed_square * exposed_placement - control_square * control_placement) as moment_1,
            sum(
                exposed_square * exposed_placement * exposed_placement
                + control_square * control_placement * control_placement
            ) as moment_2
        from rank_placements
        {{ adlift._group_by(group_by) }}
    ),

    rank_variances as (
        select
            *,
            a2 * b2 * (1 - tied_pairs / nullif(n * (n - 1), 0)) / 4
            + (a2 * (1 - b2) + b2 * (1 - a2))
            * (1 - coalesce(tied_triples / nullif(n * (n - 1) * (n - 2), 0), 0)) / 12 as null_variance,
            moment_2 - 2 * shift * moment_1 + shift * shift * (a2 + b2) as placement_variance
        from rank_sums
    ),

    rank_scores as (
        select
            {{ groups }}
            0.5 + shift as rank_effect,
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
