-- One row for each comparison and measure: whether to believe it, and why.
with warnings as (
    select
        comparison_id,
        min(message) as message
    from {{ adlift._from_cohorts('findings', adlift._finding_columns() | list) }} as findings
    where status in ('warn', 'fail')
    group by comparison_id
)

select
    measures.comparison_id,
    measures.measure,
    case
        when coalesce(comparisons.problem, measures.problem) is not null then 'not_estimable'
        when warnings.message is not null then 'warn'
        else 'pass'
    end as verdict,
    coalesce(comparisons.problem, measures.problem, warnings.message, 'Every check that could be evaluated passes.') as reason
from {{ ref('adlift', 'adlift_int_measures') }} as measures
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on measures.comparison_id = comparisons.comparison_id
left join warnings on measures.comparison_id = warnings.comparison_id
