-- One row: the run whose drafts were last published. The hook does the publishing.
{{ config(post_hook='{{ adlift._publish() }}') }}

{% for name in adlift._result_names() %}
-- depends_on: {{ ref('adlift', 'adlift_draft_' ~ name) }}
{% endfor %}

select coalesce(max(run_id), {{ adlift._text(invocation_id) }}) as run_id
from {{ ref('adlift', 'adlift_stg_comparisons') }}
