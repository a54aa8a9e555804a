-- One row for each result table: where its draft is. It is built only once all drafts are of one run.
-- Key: result.
with drafts as (
    {% for name in adlift._result_names() %}
        {{ 'union all' if not loop.first }}
        select
            '{{ name }}' as result,
            {{ adlift._text(ref('adlift', name.replace('adlift_', 'adlift_draft_')).render()) }} as draft
    {% endfor %}
)

select
    drafts.*,
    run.*
from drafts
-- Under --empty the run has no row, and the result tables are still to be created.
left join {{ ref('adlift', 'adlift_stg_run') }} as run on true
