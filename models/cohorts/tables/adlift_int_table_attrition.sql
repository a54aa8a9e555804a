-- One row for each table study and rule, filed under the study's first comparison. Where users have
-- a row for each item, these count rows.
-- Key: comparison_id, step.
with rules (step, rule) as (
    values
    (0, 'rows of the table'),
    (1, 'no user id, or a placeholder'),
    (2, 'not eligible'),
    (3, 'exposure missing or unreadable'),
    (4, 'neither exposed nor control'),
    (5, 'in the holdout')
)

select
    settings.comparison_id,
    rules.step,
    rules.rule,
    {% for group, among in {'users': 'true', 'exposed': 'tallies.arm_number > 0'}.items() %}
        cast(coalesce(sum(tallies.units) filter (
            where {{ among }} and tallies.rule > 0 and tallies.rule = rules.step
        ), 0) as bigint) as {{ group }}_dropped,
        cast(coalesce(sum(tallies.units) filter (
            where {{ among }} and (tallies.rule = 0 or tallies.rule > rules.step)
        ), 0) as bigint) as {{ group }}_left{{ ',' if not loop.last }}
    {% endfor %}
from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
cross join rules
left join {{ ref('adlift', 'adlift_int_table_tallies') }} as tallies on settings.study_id = tallies.study_id and tallies.measure = 1
where settings.kind = 'table' and settings.arm_number = 1 and (rules.step < 5 or settings.holdout_slot is not null)
group by settings.comparison_id, rules.step, rules.rule
