-- One row: the vars as given, for Python to check. Jinja takes from them only the lineage.
-- Key: one row.
{% set variables, relations, named = {}, {}, [] %}
{% set inputs = ['users', 'activity', 'impressions', 'outcomes', 'audiences', 'identities'] %}
{% for name in inputs + ['studies', 'only', 'export', 'thresholds', 'ignore_ids', 'timezone', 'complete_through'] %}
    {% do variables.update({'adlift_' ~ name: adlift._given('adlift_' ~ name)}) %}
{% endfor %}
{# A misspelled var would be ignored without a word. dbt lists only those given with --vars. #}
{% for name in invocation_args_dict.get('vars') or {} if (name | string).startswith('adlift_') %}{% do variables.setdefault(name, none) %}{% endfor %}

{% if variables.adlift_studies and target.type not in ['duckdb', 'adlift_spark'] %}
    {% set beside = 'keep them in a file for `adlift run studies.yml --target ' ~ target.name ~ '`' %}
    {% set remedies = {'spark': 'change its type to adlift_spark', 'postgres': beside, 'snowflake': beside, 'bigquery': beside} %}
    {% do adlift._mistake('adlift_studies: studies need Python models, which adlift cannot run on a target of type ' ~ target.type ~ '; '
        ~ remedies.get(target.type, 'run them on DuckDB or Spark') ~ ', or remove this var and use only the macros.') %}
{% endif %}
{% if execute %}
    {% do adlift._check_materializations(graph.nodes.values() | selectattr('package_name', 'eq', 'adlift') | selectattr('resource_type', 'eq', 'model')) %}
{% endif %}

{% set only = adlift._as_list(variables.adlift_only) | map('string') | list %}
{% for study in adlift._as_list(variables.adlift_studies) if study is mapping and (not only or study.get('name') | string in only) %}
    {% do named.extend([study.table, study.get('score')] if 'table' in study else variables.values() | select('mapping') | list) %}
{% endfor %}
{% for name in ['users', 'events', 'clicks'] if adlift._is_demo() %}{% do named.append({'package': 'adlift', 'ref': 'adlift_demo_' ~ name}) %}{% endfor %}
{% for each in named if each is mapping and (each.get('ref') is string or (each.get('source') is string and each.get('table') is string)) %}
    {% set found = ref(each.get('package') or project_name, each.ref) if each.get('ref') else source(each.source, each.table) %}
    {% if execute and found.is_cte %}
        {% do adlift._mistake('the model "' ~ each.ref ~ '" is ephemeral, so its columns cannot be looked up; make it a view.') %}
    {% endif %}
    {% set key = [each.get('source'), each.get('table'), each.get('package'), each.get('ref')] | map('default', '', true) | join('.') %}
    {% do relations.update({key: found | string}) %}
{% endfor %}

select {{ adlift._text(toyaml({
    'variables': variables,
    'relations': relations,
    'home': adlift._table_of('adlift_lift') | string,
    'run_id': invocation_id,
    'run_at': run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f'),
    'is_demo': adlift._is_demo(),
    'is_empty': not not invocation_args_dict.get('empty'),
    'is_sampled': not not invocation_args_dict.get('sample'),
}) if execute else '') }} as invocation
