{#
    As `weighted_effect`, but an arm's rate is its mean prediction over the target group plus its
    weighted mean residual. docs/macros.md describes the arguments and the columns.
#}
{% macro doubly_robust_effect(
    relation, outcome, exposed, weight, target_weight, control_prediction, exposed_prediction='0', group_by=[], cluster=none
) %}
    {{ return(adapter.dispatch('doubly_robust_effect', 'adlift')(
        relation, outcome, exposed, weight, target_weight, control_prediction, exposed_prediction, adlift._as_list(group_by), cluster
    )) }}
{% endmacro %}

{% macro default__doubly_robust_effect(
    relation, outcome, exposed, weight, target_weight, control_prediction, exposed_prediction, group_by, cluster
) %}
    {% set model = {'target_weight': target_weight, 'exposed': exposed_prediction, 'control': control_prediction} %}
    {{ adlift._contrast(adlift._arm_rates(relation, outcome, exposed, weight, group_by, cluster, model=model), group_by) }}
{% endmacro %}
