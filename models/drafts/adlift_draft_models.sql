-- One row for each study and fitted model.
{% set columns = 'comparison_id, model, learner, training_rows, loss_name, held_out_loss, held_out_auc' %}

with fitted as (
    {% for stage in ['propensity', 'outcome', 'score'] %}
        {{ 'union all' if not loop.first }}
        select {{ columns }} from {{ ref('adlift', 'adlift_int_' ~ stage ~ '_models') }}
    {% endfor %}
)

select
    comparisons.study,
    comparisons.arm,
    concat_ws('', case when comparisons.design = 'experiment' then 'holdout: ' end, fitted.model, ', arm ' || nullif(comparisons.arm, 'exposed')) as model,
    fitted.learner,
    fitted.training_rows,
    fitted.loss_name,
    fitted.held_out_loss,
    fitted.held_out_auc,
    comparisons.run_id
from fitted
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
    on fitted.comparison_id = comparisons.comparison_id
