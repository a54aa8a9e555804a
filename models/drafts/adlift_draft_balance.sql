-- One row for each study, arm, feature and level. A holdout's features stand beside those of its arm.
{{ config(materialized='adlift_view') }}

select
    comparisons.study,
    comparisons.arm,
    case when comparisons.design = 'experiment' then 'holdout: ' || balance.feature else balance.feature end as feature,
    balance.level,
    balance.is_constant,
    balance.status,
    {% for column in ['exposed_mean', 'control_mean', 'std_mean_diff', 'mean_z', 'mean_p', 'rank_effect', 'rank_z', 'rank_p', 'rank_imbalance'] %}
        balance.{{ column }}_before,
        balance.{{ column }}_after,
    {% endfor %}
    balance.mean_z_reduction,
    balance.rank_z_reduction,
    balance.exposed_units,
    balance.control_units,
    comparisons.run_id
from {{ ref('adlift', 'adlift_int_balance') }} as balance
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on balance.comparison_id = comparisons.comparison_id
