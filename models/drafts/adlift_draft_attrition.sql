-- One row for each study and step.
select
    comparisons.study,
    attrition.step,
    attrition.rule,
    attrition.users_dropped,
    attrition.users_left,
    attrition.exposed_dropped,
    attrition.exposed_left,
    comparisons.run_id
from {{ adlift._from_cohorts('attrition', [
    'comparison_id', 'step', 'rule', 'users_dropped', 'users_left', 'exposed_dropped', 'exposed_left',
]) }} as attrition
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
    on attrition.comparison_id = comparisons.comparison_id
where comparisons.design in ('exposure', 'total')
