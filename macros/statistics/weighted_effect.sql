{#
    The weighted rates of the exposed and the controls, their difference and their ratio, with
    standard errors: one row for each group. docs/macros.md describes the arguments and the columns.
#}
{% macro weighted_effect(relation, outcome, exposed, weight='1', group_by=[], cluster=none, frequency='1') %}
    {{ return(adapter.dispatch('weighted_effect', 'adlift')(relation, outcome, exposed, weight, adlift._as_list(group_by), cluster, frequency)) }}
{% endmacro %}

{% macro default__weighted_effect(relation, outcome, exposed, weight, group_by, cluster, frequency) %}
    {{ adlift._contrast(adlift._arm_rates(relation, outcome, exposed, weight, group_by, cluster, frequency), group_by) }}
{% endmacro %}
