{#
    The weighted mean of an outcome, with its standard error: one row for each group.
    docs/macros.md describes the arguments and the columns.
#}
{% macro weighted_rate(relation, outcome, weight='1', group_by=[], cluster=none) %}
    {{ return(adapter.dispatch('weighted_rate', 'adlift')(relation, outcome, weight, adlift._as_list(group_by), cluster)) }}
{% endmacro %}

{% macro default__weighted_rate(relation, outcome, weight, group_by, cluster) %}
    {% set keys = adlift._leading(group_by) %}
    select
        {{ keys }}
        exposed_rows as row_count,
        rows_left_out,
        exposed_effective_size as effective_size,
        exposed_rate as rate,
        sqrt(exposed_variance) as rate_se
    from ({{ adlift._arm_rates(relation, outcome, '1', weight, group_by, cluster) }}) as arm_rates
{% endmacro %}
