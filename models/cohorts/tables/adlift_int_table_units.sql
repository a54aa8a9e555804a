-- One row for each comparison and sampled row of the table studies: every converter, the others by
-- hash, and the rest only where they need a score.
-- Key: comparison_id, unit_id.
{% set rates = adlift._built_rows(
    'adlift_int_table_cohorts',
    'select study_id, max(exposed_draw_rate), max(control_draw_rate) from {} join ' ~ ref('adlift', 'adlift_stg_comparisons').render()
    ~ ' using (comparison_id) where not user_scores and least(exposed_draw_rate, control_draw_rate) < 1 group by study_id',
) %}

with sides as (
    {% for side in ['exposed', 'control'] %}
        {{ 'union all' if not loop.first }}
        select
            settings.study_id,
            settings.comparison_id,
            settings.user_scores,
            {{ 'settings.arm_number' if side == 'exposed' else 0 }} as arm_number,
            cohorts.{{ side }}_draw_rate as draw_rate
        from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
        inner join {{ ref('adlift', 'adlift_int_table_cohorts') }} as cohorts on settings.comparison_id = cohorts.comparison_id
        where cohorts.problem is null
    {% endfor %}
),

-- Written out as numbers, the rates thin the rows before their arrays are built, which a join would not.
thinned as (
    select * from {{ ref('adlift', 'adlift_stg_table_rows') }}
    where
        rule = 0
        and case
            when is_converter then true
            {% for study_id, exposed_rate, control_rate in rates %}
                when study_id = {{ study_id }} and arm_number > 0 then draw <= {{ '%.17e' % (exposed_rate | float) }}
                when study_id = {{ study_id }} then draw <= {{ '%.17e' % (control_rate | float) }}
            {% endfor %}
            else true
        end
)

select
    sides.comparison_id,
    thinned.unit_id,
    thinned.cluster_id,
    thinned.draw,
    thinned.arm_number > 0 as is_exposed,
    thinned.draw < sides.draw_rate or thinned.is_converter as is_counted,
    thinned.is_converter,
    case when sides.user_scores then thinned.user_id end as user_id,
    thinned.item,
    thinned.supplied_propensity,
    thinned.numbers,
    thinned.labels,
    thinned.segments,
    thinned.outcomes,
    thinned.clicks
from thinned
inner join sides on thinned.study_id = sides.study_id and thinned.arm_number = sides.arm_number
where sides.user_scores or thinned.draw < sides.draw_rate or thinned.is_converter
