{# A working table. A killed build leaves it without a stamp, so it needs no transaction. #}
{% materialization adlift_table, default, supported_languages=['sql', 'python'] %}
    {% set relation, stamp, results = this.incorporate(type='table'), adlift._stamp_to_build(), {} %}
    {% for name in adlift._result_names() if model.name == 'adlift_int_publication' %}
        {% do results.update({name: adlift._table_of(name).incorporate(type=adlift._on('table', 'view'))}) %}
    {% endfor %}
    {% if stamp %}
        {% do adlift._make_room(relation) %}
        {% set places = '\nRESULTS.update(' ~ tojson(dict(zip(results, results.values() | map('string')))) ~ ')\n' if results else '' %}
        {% call statement('main', auto_begin=false, language=model.language) -%}
            {{ create_table_as(false, relation, compiled_code ~ places, model.language) }}
        {%- endcall %}
        {% set may_refuse = model.name in ['adlift_stg_plans', 'adlift_stg_learners'] %}
        {% for row in (adlift._rows('select mistake from ' ~ relation ~ ' where mistake is not null') if may_refuse else []) %}
            {% do adlift._mistake(row.mistake ~ ('' if invocation_id in stamp else ' New vars take a new `dbt run`.')) %}
        {% endfor %}
        {% do adlift._run_hooks(post_hooks) %}
        {% do adlift._set_comment(relation, stamp) %}
    {% endif %}
    {{ return({'relations': [relation] + results.values() | list}) }}
{% endmaterialization %}


{% materialization adlift_view, default %}
    {% set relation, stamp = this.incorporate(type='view'), adlift._stamp_to_build() %}
    {% if stamp %}
        {% do adlift._make_room(relation) %}
        {% call statement('main', auto_begin=false) %}{{ create_view_as(relation, compiled_code) }}{% endcall %}
        {% do adlift._run_hooks(post_hooks) %}
        {% do adlift._set_comment(relation, stamp) %}
    {% endif %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}


{# adlift_int_publication writes the table. This node stands for it in the lineage, and applies the
   docs, grants and hooks that the user configured. #}
{% materialization adlift_result, default %}
    {% set relation = load_cached_relation(this) %}
    {% if relation %}
        {% do adlift._run_hooks(pre_hooks + post_hooks) %}
        {% do apply_grants(relation, config.get('grants')) %}
        {% do persist_docs(relation, model) %}
    {% endif %}
    {% do store_raw_result('main', message='OK' if relation else 'not published here', code='OK', rows_affected=0) %}
    {{ return({'relations': []}) }}
{% endmaterialization %}


{# On Spark even a table that does not exist may have files, which a killed run left. #}
{% macro _make_room(relation) %}
    {% do adlift._run_hooks(pre_hooks) %}
    {% set old = load_cached_relation(relation) or adlift._on(none, relation) %}
    {% if old %}{% do adapter.drop_relation(old) %}{% endif %}
{% endmacro %}


{% macro _run_hooks(hooks) %}
    {% for hook in hooks %}
        {% set sql = render(hook.sql) | trim %}
        {% if sql %}{% do run_query(sql) %}{% endif %}
    {% endfor %}
{% endmacro %}


{# `dbt clone` makes views with this, and gives a Python model no `sql`. It replaces dbt's for adlift's models alone. #}
{% macro get_create_view_as_sql(relation, sql) %}
    {{ return(dbt.get_create_view_as_sql(relation, sql or compiled_code)) }}
{% endmacro %}
