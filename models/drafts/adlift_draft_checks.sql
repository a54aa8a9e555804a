-- One row for each study, arm, check and subject.
{{ config(materialized='adlift_view') }}

select
    comparisons.study,
    comparisons.arm,
    checks.check_name,
    case when comparisons.design = 'experiment' then concat_ws(': ', 'holdout', checks.subject) else checks.subject end as subject,
    measures.outcome,
    measures.metric,
    checks.value,
    checks.threshold,
    checks.status,
    checks.message,
    comparisons.run_id
from {{ ref('adlift', 'adlift_int_checks') }} as checks
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on checks.comparison_id = comparisons.comparison_id
left join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on checks.comparison_id = measures.comparison_id and checks.measure = measures.measure
