{# dbt-spark clones only Delta tables. As on DuckDB, a view stands in for the other target's relation. #}
{% materialization clone, adapter='adlift_spark' %}
    {% set existing, relation = load_cached_relation(this), this.incorporate(type='view') %}
    {% set is_wanted = defer_relation and defer_relation.render() != relation.render() and (flags.FULL_REFRESH or not existing) %}
    {% if not is_wanted %}{{ return({'relations': []}) }}{% endif %}
    {% if existing %}{% do adapter.drop_relation(existing) %}{% endif %}
    {% call statement('main') %}{{ create_view_as(relation, compiled_code) }}{% endcall %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
