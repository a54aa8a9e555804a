{#
    Moves every draft into its result table. This is a hook, so on DuckDB it shares its model's
    transaction: whenever a run dies, the results are all old or all new.
#}
{% macro _publish() %}
    {% if not execute %}{{ return('') }}{% endif %}
    {% set refreshed = adlift._studies() | map(attribute='name') | list %}
    {% set kept = adlift._listed_studies() | map(attribute='name') | reject('in', refreshed) | list %}
    {# A forgotten --vars must not remove the user's results, even where it builds the demo. #}
    {% set is_current = 'true' if adlift._given_studies() is none
        else 'study not in (' ~ adlift._text_list(refreshed) ~ ')' if adlift._is_demo() and refreshed
        else 'study in (' ~ adlift._text_list(kept) ~ ')' %}

    {% set replacements = [] %}
    {% for name in adlift._result_names() %}
        {% set result, draft = adlift._table_of('adlift_' ~ name), adlift._table_of('adlift_draft_' ~ name) %}
        {% set is_kept = 'run_id not in (select run_id from ' ~ draft ~ ')' if name == 'lift_history' else is_current %}
        {% do replacements.append({'result': result, 'draft': draft, 'is_kept': is_kept}) %}
    {% endfor %}
    {{ adlift._replace_results(replacements) }}
{% endmacro %}


{# A model's table, found without `ref`, which would make the results depend on themselves. #}
{% macro _table_of(model_name) %}
    {% set node = graph.nodes['model.adlift.' ~ model_name] %}
    {{ return(api.Relation.create(database=node.database, schema=node.schema, identifier=node.alias)) }}
{% endmacro %}
