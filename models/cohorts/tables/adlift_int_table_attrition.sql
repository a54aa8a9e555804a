-- One row for each table study and rule, filed under the study's first comparison. Where users have
-- a row for each item, these count rows.
{% set rules = [{'step': 0, 'rule': 'rows of the table'}] %}
{% for step, rule in adlift._table_rules().items() %}
    {% do rules.append({'step': step, 'rule': rule}) %}
{% endfor %}

with rules as (
    {{ adlift._rows({'step': 'integer', 'rule': 'string'}, rules) }}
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
left join {{ ref('adlift', 'adlift_int_table_tallies') }} as tallies on settings.study = tallies.study
where settings.kind = 'table' and settings.arm_number = 1
group by settings.comparison_id, rules.step, rules.rule
