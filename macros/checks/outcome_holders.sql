{#
    Who holds each arm's weighted outcome: one row for each group of terms and side.

    A user is outsized if they alone move the arm's total by more than the standard error of all lesser
    users together. The interval supposes many small contributions, and cannot speak for such a one.
#}
{% macro _outcome_holders(terms, group_by) %}
    {% set side = group_by + ['is_exposed'] %}
    {% set keys, most = side | join(', '), adlift._diagnostic_sizes().most_outsized_users %}
    with holdings as (
        select
            {{ keys }},
            abs(sum(weight * adjusted)) as holding,
            sum(weight) as weight,
            min(adjusted) as lowest
        from {{ terms }}
        where adjusted <> 0 and weight > 0
        group by {{ keys }}, cluster_id
    ),

    arms as (
        select
            {{ keys }},
            count(*) as converters,
            sum(weight) as converter_weight,
            min(lowest) < 0 as has_negatives,
            sum(holding) as total
        from holdings
        group by {{ keys }}
    ),

    -- Those with under a thousandth each are pooled, which spares a sort of all users.
    shares as (
        select
            {{ adlift._leading(side, 'holdings') }}
            case when holdings.holding > arms.total / 1000 then holdings.holding / arms.total else 0 end as share,
            count(*) as users,
            sum(power(holdings.holding / arms.total, 2)) as squares,
            max(arms.converters) as converters
        from holdings
        inner join arms on {{ adlift._same_group(side, 'holdings', 'arms') }}
        where arms.total > 0
        group by {{ adlift._leading(side, 'holdings') }} case when holdings.holding > arms.total / 1000 then holdings.holding / arms.total else 0 end
    ),

    cuts as (
        select
            *,
            sum(users) over largest_first as users_so_far,
            sum(users * share) over largest_first as share_so_far,
            sum(squares) over ({{ adlift._partition_by(side) }}) - sum(squares) over largest_first as lesser_squares
        from shares
        window largest_first as ({{ adlift._partition_by(side) }} order by share desc)
    ),

    outsized as (
        select
            {{ keys }},
            max(users_so_far) as users,
            max(share_so_far) as share
        from cuts
        where share * share > lesser_squares and users_so_far <= least({{ most }}, converters / 10e0)
        group by {{ keys }}
    )

    select
        arms.*,
        coalesce(outsized.users, 0) as outsized_users,
        round(coalesce(outsized.share, 0), 9) as outsized_share
    from arms
    left join outsized on {{ adlift._same_group(side, 'arms', 'outsized') }}
{% endmacro %}


{# An expression: how far the worse of two rates lies outside what its metric allows. #}
{% macro _impossible_part(effect, metric, has_negatives) -%}
    round(greatest(
        0,
        case when not {{ has_negatives }} then -least({{ effect }}.exposed_rate, {{ effect }}.control_rate) else 0 end,
        case when {{ metric }} = 'converters' then greatest({{ effect }}.exposed_rate, {{ effect }}.control_rate) - 1 else 0 end
    ), 9)
{%- endmacro %}
