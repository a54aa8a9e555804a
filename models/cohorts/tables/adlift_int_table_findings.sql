-- One row for each comparison and defect of a table study's data.
{% set unreadable = [] %}
{% for study in adlift._table_studies() %}
    {% for arm in study.arms %}
        {% for finding in study.source.findings %}
            {% do unreadable.append(dict(finding, comparison_id=arm.comparison_id)) %}
        {% endfor %}
    {% endfor %}
{% endfor %}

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
    inner join {{ ref('adlift', 'adlift_int_table_tallies') }} as tallies on settings.study = tallies.study
    group by settings.comparison_id
)

{{ adlift._rows(adlift._finding_columns(), unreadable) }}

union all

select
    comparison_id,
    null as measure,
    'unreadable_exposure' as check_name,
    null as subject,
    without_exposure as value,
    0 as threshold,
    case when without_exposure > 0 then 'warn' else 'pass' end as status,
    concat_ws(
        '', 'The exposure is missing or unreadable', ' (such as "' || example || '")', ' for ',
        {{ adlift._count_text('without_exposure') }}, ' of the rows, which are left out; fill it in "columns" if they are controls.'
    ) as message
from losses

union all

select
    comparison_id,
    null as measure,
    'exposed_lost' as check_name,
    null as subject,
    exposed_without_id as value,
    {{ adlift._check_threshold('exposed_lost', 'exposed_without_id') }} as threshold,
    {{ adlift._check_status('exposed_lost', 'exposed_without_id') }} as status,
    concat_ws(
        '',
        {{ adlift._percent_text('exposed_without_id') }},
        ' of the exposed have no user id and are left out; fill in the ids, or remove the key "user_id".'
    ) as message
from losses
where exposed_without_id is not null
