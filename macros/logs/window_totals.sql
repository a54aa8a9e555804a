{#
    What each unit did in its window: a row a unit and outcome with at least one conversion.

    `windows` has comparison_id, user_key, unit_id, time_zero and closes_at. `conversions` has a row for
    each comparison_id, user_key, outcome and occurs_at, with conversions, amount and weight. Totals are
    differences of running sums, so a user with many chances and many conversions costs only a sort.
#}
{% macro _window_totals(windows, conversions) -%}
    {%- set keys = ['comparison_id', 'user_key', 'outcome'] -%}
    with running as (
        select
            comparison_id,
            user_key,
            outcome,
            occurs_at as moment,
            weight,
            conversions * weight as conversions,
            amount * weight as amount,
            sum(conversions * weight) over so_far as conversions_so_far,
            sum(amount * weight) over so_far as amount_so_far,
            sum(case when amount <> 0 then 1 else 0 end) over so_far as amounts_so_far
        from {{ conversions }}
        window so_far as (partition by comparison_id, user_key, outcome order by occurs_at)
    ),

    openings as (
        select
            windows.comparison_id,
            windows.user_key,
            windows.unit_id,
            windows.closes_at,
            converters.outcome,
            windows.time_zero as moment
        from {{ windows }} as windows
        inner join (select distinct comparison_id, user_key, outcome from {{ conversions }}) as converters
            on windows.comparison_id = converters.comparison_id and windows.user_key = converters.user_key
    ),

    firsts as (
        {{ adlift._as_of('openings', 'running', keys, {
            'first_at': 'moment',
            'first_weight': 'weight',
            'first_conversions': 'conversions',
            'first_amount': 'amount',
            'conversions_at_first': 'conversions_so_far',
            'amount_at_first': 'amount_so_far',
            'amounts_at_first': 'amounts_so_far',
        }, side='at_or_after') }}
    ),

    closings as (
        select
            comparison_id,
            user_key,
            unit_id,
            outcome,
            first_at,
            first_weight,
            first_conversions,
            first_amount,
            conversions_at_first,
            amount_at_first,
            amounts_at_first,
            closes_at as moment
        from firsts
        where first_at < closes_at
    ),

    lasts as (
        {{ adlift._as_of('closings', 'running', keys, {
            'last_weight': 'weight',
            'conversions_at_last': 'conversions_so_far',
            'amount_at_last': 'amount_so_far',
            'amounts_at_last': 'amounts_so_far',
        }) }}
    )

    select
        comparison_id,
        unit_id,
        outcome,
        first_at,
        first_weight,
        last_weight,
        first_conversions + (conversions_at_last - conversions_at_first) as conversions,
        -- Rounding in the running sum must not turn a value of zero into a tiny one.
        first_amount
        + case when amounts_at_last > amounts_at_first then amount_at_last - amount_at_first else 0 end as amount
    from lasts
{%- endmacro %}


{# The value of a measure, from a row of `_window_totals`. #}
{% macro _measure_value(metric, totals) -%}
    case {{ metric }}
        when 'converters' then {{ totals }}.first_weight
        when 'conversions' then {{ totals }}.conversions
        else {{ totals }}.amount
    end
{%- endmacro %}
