-- One row for each comparison: the share of its target group that has no counterpart.
{{ config(materialized='ephemeral') }}

with uncovered as (
    {{ adlift._uncovered_share(ref('adlift', 'adlift_int_weighted_units'), ['comparison_id']) }}
),

judged as (
    select
        *,
        {{ adlift._check_status('overlap', 'uncovered_share', 'is_beyond_chance', 'is_beyond_chance') }} as status
    from uncovered
)

select
    judged.comparison_id,
    null as measure,
    'overlap' as check_name,
    judged.side as subject,
    judged.uncovered_share as value,
    {{ adlift._check_threshold('overlap', 'judged.uncovered_share', 'judged.status') }} as threshold,
    judged.status,
    concat_ws(
        '',
        'The groups lack overlap: about ',
        case comparisons.estimand
            when 'treated' then concat_ws('', {{ adlift._count_text('round(judged.uncovered_share * comparisons.exposed_users)') }}, ' of the exposed')
            when 'population' then concat_ws(
                '',
                {{ adlift._count_text('round(judged.uncovered_share * (comparisons.exposed_users + comparisons.control_users))') }}, ' of the users'
            )
        end || ' (',
        {{ adlift._percent_text('judged.uncovered_share') }},
        case when comparisons.estimand = 'overlap' then ' of the users' else ')' end,
        ' have no counterpart among the ', case when judged.side = 'control' then 'controls' else 'exposed' end,
        '; leave them out with "eligible"',
        case
            when comparisons.kind <> 'table' or comparisons.estimand = 'overlap' then null
            when judged.side = 'exposed' then ', or set the estimand to treated'
            else ', or set the estimand to overlap'
        end,
        '.'
    ) as message
from judged
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on judged.comparison_id = comparisons.comparison_id
