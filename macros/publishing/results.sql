{# Every result table `adlift_<name>` is published from the model `adlift_draft_<name>`. #}
{% macro _result_names() %}
    {{ return([
        'adlift_lift', 'adlift_estimates', 'adlift_attrition', 'adlift_models', 'adlift_checks', 'adlift_balance',
        'adlift_distributions', 'adlift_overlap', 'adlift_selection', 'adlift_chunks', 'adlift_segments',
        'adlift_click_strata', 'adlift_user_scores', 'adlift_uplift_curve', 'adlift_response', 'adlift_attribution',
        'adlift_contrasts', 'adlift_test_plan', 'adlift_before_after', 'adlift_lift_history',
    ]) }}
{% endmacro %}


{# The body of a result model. #}
{% macro _result() %}
    {% do adlift._check_materializations([model]) %}
    -- depends_on: {{ ref('adlift', 'adlift_int_publication') }}
    select * from {{ ref('adlift', model.name.replace('adlift_', 'adlift_draft_')) }}
{% endmacro %}


{# dbt lets a project's own +materialized override a package's. A result rebuilt as a plain table or
   view would lose the history and the studies that this run does not refresh. #}
{% macro _check_materializations(nodes) %}
    {% for node in nodes if execute and 'demo' not in node.name and node.config.materialized not in (
        ['adlift_result'] if node.name in adlift._result_names() else ['adlift_table', 'adlift_view', adlift._input_view()]
    ) %}
        {% do adlift._mistake('dbt_project.yml: it sets +materialized: ' ~ node.config.materialized ~ ' for ' ~ node.name
            ~ ', which would lose stored results; move that setting under your own project in "models".') %}
    {% endfor %}
{% endmacro %}
