{# Among rows `events` of one user, outcome and moment. Those of an exact moment that have no event_id are the lines of one order. #}
{% macro _count_of_orders(repeats) -%}
    {%- set is_line = 'events.slot = 0 and not events.has_event_id' -%}
    cast(coalesce(sum({{ repeats }}) filter (where not ({{ is_line }})), 0) + coalesce(max({{ repeats }}) filter (where {{ is_line }}), 0) as bigint)
{%- endmacro %}
