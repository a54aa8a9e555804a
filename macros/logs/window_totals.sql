{#
    What each unit did in its window: a row a unit and outcome with at least one conversion.

    `windows` has comparison_id, user_key, unit_id, time_zero and closes_at. `conversions` has a row for
    each comparison_id, user_key, outcome and occurs_at, with conversions, amount and weight. Totals are
    differences of running sums, so a user with many chances and many conversions costs only a sort.
#}
{% macro _window_totals(windows, conversions) -%}
    with numbered as (
        select
            comparison_id,
            user_key,
            outcome,
            occurs_at,
            weight,
            conversions * weight as conversions,
            amount * weight as amount,
            count(*) over so_far as ordinal,
            sum(conversions * weight) over so_far as conversions_so_far,
            sum(amount * weight) over so_far as amount_so_far,
            count(nullif(amount, 0)) over so_far as amounts_so_far
        from {{ conversions }}
        window so_far as (partition by comparison_id, user_key, outcome order by occurs_at)
    ),

    pairs as (
        select
            windows.*,
            numbered.outcome
        from {{ windows }} as windows
        inner join numbered
            on windows.comparison_id = numbered.comparison_id and windows.user_key = numbered.user_key and numbered.ordinal = 1
    ),

    timeline as (
        select comparison_id, user_key, outcome, occurs_at as moment, null as unit_id from numbered
        union all
        select comparison_id, user_key, outcome, time_zero as moment, unit_id from pairs
        union all
        select comparison_id, user_key, outcome, closes_at as moment, unit_id from pairs
    ),

    -- A window's edge sorts before a conversion at the same moment: it opens on it, and closes short of it.
    edges as (
        select
            *,
            count(case when unit_id is null then 1 end) over (
                partition by comparison_id, user_key, outcome order by moment, unit_id is null rows unbounded preceding
            ) as conversions_before
        from timeline
    ),

    spans as (
        select
            comparison_id,
            user_key,
            outcome,
            unit_id,
            min(conversions_before) + 1 as first_ordinal,
            max(conversions_before) as last_ordinal
        from edges
        where unit_id is not null
        group by comparison_id, user_key, outcome, unit_id
    )

    select
        spans.comparison_id,
        spans.unit_id,
        spans.outcome,
        firsts.occurs_at as first_at,
        firsts.weight as first_weight,
        lasts.weight as last_weight,
        firsts.conversions + (lasts.conversions_so_far - firsts.conversions_so_far) as conversions,
        -- Rounding in the running sum must not turn a value of zero into a tiny one.
        firsts.amount + case when lasts.amounts_so_far > firsts.amounts_so_far then lasts.amount_so_far - firsts.amount_so_far else 0 end
            as amount
    from spans
    {% for edge in ['first', 'last'] %}
    inner join numbered as {{ edge }}s
        on
            spans.comparison_id = {{ edge }}s.comparison_id
            and spans.user_key = {{ edge }}s.user_key
            and spans.outcome = {{ edge }}s.outcome
            and spans.{{ edge }}_ordinal = {{ edge }}s.ordinal
    {% endfor %}
    where spans.first_ordinal <= spans.last_ordinal
{%- endmacro %}


{# The value of a measure, from a row of `_window_totals`. #}
{% macro _measure_value(metric, totals) -%}
    case when {{ metric }} in ('value', 'conversions') then {{ adlift._amount(metric, totals) }} else {{ totals }}.first_weight end
{%- endmacro %}


{# What a row of conversions adds to a metric that sums them. #}
{% macro _amount(metric, conversions) -%}
    case when {{ metric }} = 'value' then {{ conversions }}.amount else {{ conversions }}.conversions end
{%- endmacro %}
