-- One row for each comparison and possible defect of a table study's rows.
-- Key: comparison_id, measure, check_name, subject.
{{ config(materialized='adlift_view') }}

with losses as (
    select
        settings.comparison_id,
        coalesce(sum(tallies.units) filter (where tallies.rule = 3), 0) as without_exposure,
        min(tallies.example_exposure) filter (where tallies.rule = 3) as example,
        -- Those who are not eligible were left out on purpose.
        coalesce(sum(tallies.units) filter (where tallies.rule = 1 and tallies.arm_number = settings.arm_number), 0)
        / nullif(1e0 * sum(tallies.units) filter (where tallies.rule < 2 and tallies.arm_number = settings.arm_number), 0)
            as exposed_without_id
    from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
    inner join {{ ref('adlift', 'adlift_int_table_tallies') }} as tallies on settings.study_id = tallies.study_id and tallies.measure = 1
    group by settings.comparison_id
),

-- The table is read twice, to count and to draw. Every converter is drawn, and in a small study everyone.
changes as (
    select
        cohorts.comparison_id,
        abs(max(cohorts.converters) - coalesce(sum(arms.converters), 0))
        + coalesce(sum(abs(arms.units - arms.converters - arms.drawn_others)) filter (where arms.draw_rate >= 1), 0) as changed_rows
    from {{ ref('adlift', 'adlift_int_table_cohorts') }} as cohorts
    left join {{ ref('adlift', 'adlift_int_arms') }} as arms on cohorts.comparison_id = arms.comparison_id
    where cohorts.problem is null
    group by cohorts.comparison_id
)

select
    comparison_id,
    {{ adlift._measured('unreadable_exposure', 'without_exposure', example='example') }}
from losses

union all

select
    comparison_id,
    {{ adlift._measured('exposed_lost', 'exposed_without_id') }}
from losses
where exposed_without_id is not null

union all

select
    comparison_id,
    {{ adlift._measured('changed_input', 'changed_rows') }}
from changes
where changed_rows > 0
