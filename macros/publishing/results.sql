{# Every result table `adlift_<name>` is published from the model `adlift_draft_<name>`. #}
{% macro _result_names() %}
    {{ return([
        'lift', 'estimates', 'attrition', 'models', 'checks', 'balance', 'distributions', 'overlap',
        'selection', 'chunks', 'segments', 'click_strata', 'user_scores', 'uplift_curve', 'lift_history',
    ]) }}
{% endmacro %}


{# The body of a result model. #}
{% macro _result(name) %}
    {% do adlift._check_materializations([name]) %}
    -- depends_on: {{ ref('adlift', 'adlift_int_publication') }}
    select * from {{ ref('adlift', 'adlift_draft_' ~ name) }}
{% endmacro %}


{# dbt lets a project's own +materialized override a package's. A result rebuilt as a plain table or
   view would lose the history and the studies that this run does not refresh. #}
{% macro _check_materializations(names) %}
    {% for name in names if execute %}
        {% set found = graph.nodes['model.adlift.adlift_' ~ name].config.materialized %}
        {% if found != 'adlift_result' %}
            {% do adlift._mistake('dbt_project.yml', 'it sets +materialized: ' ~ found ~ ' for adlift_' ~ name
                ~ ', which would lose stored results; move that setting under your own project in "models"') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# adlift_int_publication has already written the table. This node stands for it in the lineage, and
   applies the docs, grants and hooks that the user configured. #}
{% materialization adlift_result, default %}
    {% set relation = this.incorporate(type='table') %}
    {{ run_hooks(pre_hooks) }}
    {% do store_raw_result('main', message='OK', code='OK', rows_affected=0) %}
    {% if post_hooks or config.get('grants') or config.get('persist_docs') %}
        {% call statement('begin') %}select 1{% endcall %}
        {{ run_hooks(post_hooks) }}
        {% do apply_grants(relation, config.get('grants')) %}
        {% do persist_docs(relation, model) %}
        {% do adapter.commit() %}
    {% endif %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
