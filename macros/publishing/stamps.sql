{#
    A run begins when adlift_stg_vars is built, and may go on over many invocations. Each working
    relation is built once a run, and its comment names the run. It is built only on relations of that
    same run, so no selection can mix two. This returns its stamp, or none if it is already built.
#}
{% macro _stamp_to_build() %}
    {% set is_trial = invocation_args_dict.get('empty') or invocation_args_dict.get('sample') %}
    {# All that the later models' SQL takes from the invocation. #}
    {% set shape = local_md5([adlift._is_needed('log'), adlift._is_needed('click'), adlift._given('adlift_timezone'), not is_trial] | string) %}
    {% if model.name == 'adlift_stg_vars' %}{{ return('adlift run ' ~ invocation_id ~ ' ' ~ shape) }}{% endif %}

    {% set parents = [] %}
    {% for id in model.depends_on.nodes if graph.nodes[id].config.materialized != 'ephemeral' %}
        {% do parents.append(ref('adlift', graph.nodes[id].name)) %}
    {% endfor %}
    {# A view keeps its stamp while a new run rebuilds its tables, so the run must also be the latest. #}
    {% do parents.insert(0, parents[0] if invocation_args_dict.get('defer') else adlift._table_of('adlift_stg_vars')) %}
    {% set stamps = adlift._comments(parents + [this]) %}
    {% set remedy = '; no result has changed. Start again, and select all of adlift: dbt run --select +package:adlift' %}
    {% for parent in parents if not stamps[0] or stamps[parents.index(parent)] != stamps[0] %}
        {% do adlift._mistake(parent.identifier ~ ' has not been built in the run that ' ~ model.name ~ ' belongs to' ~ remedy) %}
    {% endfor %}
    {% if stamps[-1] == stamps[0] %}
        {% do store_raw_result('main', message='already built in this run', code='OK', rows_affected=0) %}
        {{ return(none) }}
    {% endif %}
    {% if not stamps[0].endswith(shape) %}{% do adlift._mistake('this run began with other vars, or another --empty or --sample' ~ remedy) %}{% endif %}
    {{ return(stamps[0]) }}
{% endmacro %}


{# A model's table in this target, found without `ref`, which would add it to the lineage and may defer. #}
{% macro _table_of(model_name) %}
    {% set node = graph.nodes['model.adlift.' ~ model_name] %}
    {{ return(api.Relation.create(database=node.database, schema=node.schema, identifier=node.alias)) }}
{% endmacro %}
