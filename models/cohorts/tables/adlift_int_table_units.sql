-- One row for each comparison and sampled row of the table studies: every converter, the others by
-- hash, and the rest only where they need a score.
-- Key: comparison_id, unit_id.
{% set cohorts = adlift._built_rows('adlift_int_table_cohorts', 'select * from {}') | selectattr('study_id') | rejectattr('user_scores') | list %}

with sides as (
    {% for side in ['exposed', 'control'] %}
        {{ 'union all' if not loop.first }}
        select
            study_id,
            comparison_id,
            user_scores,
            {{ 'arm_number' if side == 'exposed' else '0 as arm_number' }},
            {{ side }}_draw_rate as draw_rate
        from {{ ref('adlift', 'adlift_int_table_cohorts') }}
        where problem is null
    {% endfor %}
),

-- Written out as numbers, the rates thin the rows before their arrays are built, which a join would not.
thinned as (
    select * from {{ ref('adlift', 'adlift_stg_table_rows') }}
    where
        rule <= 0
        and case
            when is_converter or rule < 0 then true
            {% for study_id, arms in cohorts | groupby('study_id') %}
                {% for side, arm in {'exposed': '> 0', 'control': '= 0'}.items() %}
                    {% set rate = arms | map(attribute=side ~ '_draw_rate') | max | float %}
                    {% if rate < 1 %}when study_id = {{ study_id }} and arm_number {{ arm }} then draw <= {{ '%.17e' % rate }}{% endif %}
                {% endfor %}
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
    thinned.rule < 0 as is_new,
    case when sides.user_scores or thinned.rule < 0 then thinned.user_id end as user_id,
    thinned.item,
    thinned.supplied_propensity,
    thinned.numbers,
    thinned.labels,
    thinned.segments,
    thinned.outcomes,
    thinned.clicks
from thinned
inner join sides on thinned.study_id = sides.study_id and thinned.arm_number = sides.arm_number
where sides.user_scores or thinned.rule < 0 or thinned.draw < sides.draw_rate or thinned.is_converter
