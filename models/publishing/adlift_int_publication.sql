-- One row for each result table, saying where it is and where it is exported to, if anywhere.
-- The hook does the publishing.
{{ config(post_hook='{{ adlift._publish() }}') }}

{% set export = adlift._export_settings() %}
{% set results = [] %}
{% for name in adlift._result_names() %}
    -- depends_on: {{ ref('adlift', 'adlift_draft_' ~ name) }}
    {% do results.append({
        'result': 'adlift_' ~ name,
        'relation': adlift._table_of('adlift_' ~ name) if execute else none,
        'export_folder': export.path if name != 'user_scores' or export.user_scores else none,
        'run_id': invocation_id,
    }) %}
{% endfor %}

{{ adlift._rows({'result': 'string', 'relation': 'string', 'export_folder': 'string', 'run_id': 'string'}, results) }}
