-- One row for each comparison of the table studies: its size, how much of it to draw, and what, if
-- anything, makes it hopeless.
with repeated_ids as (
    {{ adlift._rows({'study': 'string', 'ids': 'bigint', 'example': 'string'}, []) }}
    {% for study in adlift._table_studies() if study.source.user_id %}
        {# Whole numbers group faster than their text. #}
        {% set key = study.source.user_id.sql if study.source.user_id.type == 'integer' else 'adlift_user_id' %}
        union all
        select
            {{ adlift._text(study.name) }} as study,
            count(*) as ids,
            min(cast(adlift_key as string)) as example
        from (
            select {{ key }} as adlift_key
            from {{ adlift._table_rows(study) }} as table_rows
            where adlift_rule not in (1, 2)
            group by {{ key }}{{ ', adlift_item' if study.source.item }}
            having count(*) > 1
        ) as repeated
    {% endfor %}
),

sizes as (
    {% set exposed = 'filter (where tallies.rule = 0 and tallies.arm_number = settings.arm_number)' %}
    {% set control = 'filter (where tallies.rule = 0 and tallies.arm_number = 0)' %}
    {% set either = 'filter (where tallies.rule = 0 and tallies.arm_number in (0, settings.arm_number))' %}
    select
        settings.comparison_id,
        settings.study,
        coalesce(sum(tallies.units), 0) as input_rows,
        coalesce(sum(tallies.users) {{ exposed }}, 0) as exposed_users,
        coalesce(sum(tallies.users) {{ control }}, 0) as control_users,
        coalesce(sum(tallies.units) {{ exposed }}, 0) as exposed_units,
        coalesce(sum(tallies.units) {{ control }}, 0) as control_units,
        sum(tallies.units) filter (where tallies.rule > 0) as left_out,
        min(tallies.example_exposure) as other_exposure,
        sum(tallies.bad_propensities) {{ either }} as bad_propensities,
        sum(tallies.bad_clicks) {{ either }} as bad_clicks
    from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
    left join {{ ref('adlift', 'adlift_int_table_tallies') }} as tallies on settings.study = tallies.study
    where settings.kind = 'table'
    group by settings.comparison_id, settings.study
),

most_informative as (
    select
        comparison_id,
        coalesce(max(information), 0) as information
    from {{ ref('adlift', 'adlift_int_table_measures') }}
    group by comparison_id
)

select
    sizes.comparison_id,
    {% for side in ['exposed', 'control'] %}
        cast(sizes.{{ side }}_users as bigint) as {{ side }}_users,
        cast(sizes.{{ side }}_units as bigint) as {{ side }}_units,
        {{ adlift._draw_rate('sizes.' ~ side ~ '_units', 'sizes.exposed_units + sizes.control_units', 'most_informative.information') }}
            as {{ side }}_draw_rate,
    {% endfor %}
    cast(null as date) as first_day,
    cast(null as date) as last_day,
    cast(null as double) as spend,
    case
        when sizes.input_rows = 0
            then 'The table has no rows, so both the exposed and the control group are empty; check the table and its "where".'
        when repeated_ids.ids > 0
            then concat_ws(
                '',
                'User ids are repeated (', {{ adlift._count_text('repeated_ids.ids') }}, ' of them, such as "', repeated_ids.example,
                '"); give each user one row, or list a placeholder in adlift_ignore_ids.'
            )
        when sizes.exposed_units = 0 or sizes.control_units = 0
            then concat_ws(
                '',
                case
                    when sizes.exposed_units > 0 then 'The control group is empty'
                    when sizes.control_units > 0 then 'The exposed group is empty'
                    else 'Both the exposed and the control group are empty'
                end,
                ' after ' || {{ adlift._count_text('sizes.left_out') }} || ' rows were left out (see adlift_attrition)',
                ', some with the exposure "' || sizes.other_exposure || '"',
                '; check the exposure column and its labels.'
            )
        when sizes.bad_propensities > 0
            then concat_ws(
                '',
                'The propensity is missing or outside 0 to 1 for ', {{ adlift._count_text('sizes.bad_propensities') }},
                ' of the users; correct it, or remove the key "propensity" to have it fitted.'
            )
        when sizes.bad_clicks > 0
            then concat_ws(
                '',
                'The click column is missing or other than 0 and 1 for ', {{ adlift._count_text('sizes.bad_clicks') }},
                ' of the users; turn it into a flag in "columns".'
            )
    end as problem
from sizes
left join most_informative on sizes.comparison_id = most_informative.comparison_id
left join repeated_ids on sizes.study = repeated_ids.study
