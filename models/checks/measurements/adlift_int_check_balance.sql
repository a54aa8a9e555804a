-- One row for each comparison and feature: the balance of its worst level.
-- Key: comparison_id, measure, check_name, subject.
{{ config(materialized='adlift_view') }}

with ranked as (
    select
        *,
        abs(rank_imbalance_after) as imbalance,
        row_number() over (
            partition by comparison_id, feature
            order by status = 'fail' desc, status = 'warn' desc, status = 'pass' desc, round(abs(rank_imbalance_after), 9) desc, level asc nulls first
        ) as place
    from {{ ref('adlift', 'adlift_int_balance') }}
)

select
    comparisons.comparison_id,
    {{ adlift._measured(
        'balance', 'ranked.imbalance', 'ranked.feature', gravest="coalesce(ranked.status, 'not_evaluated')",
        level='ranked.level', is_constant='ranked.is_constant',
    ) }}
from {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
left join ranked on comparisons.comparison_id = ranked.comparison_id and ranked.place = 1
where comparisons.problem is null
