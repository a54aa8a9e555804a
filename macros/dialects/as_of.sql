{#
    Each row of `probes`, with the `values` of the nearest row of `history` that has the same `keys`.
    Both have a column `moment`. `side` is `before` (strictly) or `at_or_after`. A probe with no such
    row is left out. The cost is that of a sort, however many rows share a key.
#}
{% macro _as_of(probes, history, keys, values, side='before') -%}
    {{ return(adapter.dispatch('_as_of', 'adlift')(probes, history, keys, values, side)) }}
{%- endmacro %}

{% macro duckdb___as_of(probes, history, keys, values, side) -%}
    select
        probes.*
        {%- for name, column in values.items() %},
        history.{{ column }} as {{ name }}
        {%- endfor %}
    from {{ probes }} as probes
    asof inner join {{ history }} as history
        on {% for key in keys %}probes.{{ key }} = history.{{ key }} and {% endfor -%}
        probes.moment {{ {'before': '>', 'at_or_after': '<='}[side] }} history.moment
{%- endmacro %}
