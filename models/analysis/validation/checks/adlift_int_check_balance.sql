-- One row for each comparison and feature: the balance of its worst level.
{{ config(materialized='ephemeral') }}

with ranked as (
    select
        *,
        abs(rank_imbalance_after) as imbalance,
        row_number() over (
            partition by study, arm, feature
            order by {{ adlift._severity('status') }} desc, round(abs(rank_imbalance_after), 9) desc, level asc nulls first
        ) as place
    from {{ ref('adlift', 'adlift_draft_balance') }}
)

select
    comparisons.comparison_id,
    null as measure,
    'balance' as check_name,
    ranked.feature as subject,
    ranked.imbalance as value,
    {{ adlift._check_threshold('balance', 'ranked.imbalance', 'ranked.status') }} as threshold,
    coalesce(ranked.status, 'not_evaluated') as status,
    case
        when ranked.feature is null then 'The study has no features to balance.'
        when ranked.is_constant then concat_ws('', 'The feature "', ranked.feature, '" is constant, so it adjusts for nothing.')
        when ranked.imbalance is null then concat_ws('', 'The feature "', ranked.feature, '" has no values on which both groups can be compared.')
        when ranked.status = 'not_evaluated'
            then concat_ws('', 'The feature "', ranked.feature, '" looks out of balance, but too few users carry it to tell that from chance.')
        else concat_ws(
            '',
            'After weighting, the groups are still out of balance on "', ranked.feature, '"', ' = "' || ranked.level || '"', ', by ',
            round(ranked.imbalance, 2), ' standard deviations; ',
            case
                when comparisons.has_propensity then 'remove the key "propensity" so that the scores are fitted'
                when comparisons.learner not in ('lightgbm', 'gci') then 'try the learner lightgbm'
                else 'look at it in adlift_distributions'
            end,
            ', or narrow the study with "eligible" to users whom both groups share.'
        )
    end as message
from {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
left join ranked on comparisons.study = ranked.study and comparisons.arm = ranked.arm and ranked.place = 1
where comparisons.problem is null
