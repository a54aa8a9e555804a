-- One row for each comparison of the table studies: its size, how much of it to draw, and what, if
-- anything, makes it hopeless.
-- Key: comparison_id.
{% set table_rows = ref('adlift', 'adlift_stg_table_rows') %}

with repeated_keys as (
    select row_key from {{ table_rows }}
    where row_key is not null and rule not in (1, 2)
    group by row_key
    having count(*) > 1
),

repeated_ids as (
    select
        study_id,
        count(distinct row_key) as ids
    from {{ table_rows }}
    where row_key in (select repeated_keys.row_key from repeated_keys)
    group by study_id
),

users_of_items as (
    select
        study_id,
        arm_number,
        count(distinct user_id) as users
    from {{ table_rows }}
    where may_repeat_users and rule = 0
    group by study_id, arm_number
),

sizes as (
    {% set either = 'filter (where tallies.rule = 0 and tallies.arm_number in (0, settings.arm_number))' %}
    select
        settings.comparison_id,
        settings.study_id,
        settings.arm_number,
        settings.user_scores,
        settings.design,
        coalesce(sum(tallies.units), 0) as input_rows,
        {% for side, arm in {'exposed': 'settings.arm_number', 'control': 0}.items() %}
            {% set among = 'filter (where tallies.rule = 0 and tallies.arm_number = ' ~ arm ~ ')' %}
            cast(coalesce(sum(coalesce(users_of_items.users, tallies.units)) {{ among }}, 0) as bigint) as {{ side }}_users,
            cast(coalesce(sum(tallies.units) {{ among }}, 0) as bigint) as {{ side }}_units,
        {% endfor %}
        sum(tallies.converters_to_any) {{ either }} as converters,
        sum(tallies.units) filter (where tallies.rule > 0) as left_out,
        min(tallies.example_exposure) as other_exposure,
        sum(case when settings.has_propensity then tallies.units - tallies.good_propensities end) {{ either }} as bad_propensities,
        sum(case when settings.has_clicks then tallies.units - tallies.good_clicks end) {{ either }} as bad_clicks
    from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
    left join {{ ref('adlift', 'adlift_int_table_tallies') }} as tallies on settings.study_id = tallies.study_id and tallies.measure = 1
    left join users_of_items on tallies.study_id = users_of_items.study_id and tallies.arm_number = users_of_items.arm_number
    where settings.kind = 'table'
    group by settings.comparison_id, settings.study_id, settings.arm_number, settings.user_scores, settings.design
),

most_informative as (
    select
        comparison_id,
        coalesce(max(information), 0) as information,
        cast(max(exposed_converters) filter (where metric = 'reached') as bigint) as reached
    from {{ ref('adlift', 'adlift_int_table_measures') }}
    group by comparison_id
)

select
    sizes.comparison_id,
    sizes.study_id,
    sizes.arm_number,
    sizes.user_scores,
    sizes.converters,
    sizes.control_users,
    coalesce(most_informative.reached, sizes.exposed_users) as exposed_users,
    cast(null as bigint) as impressions,
    false as is_idle,
    {% for side in ['exposed', 'control'] %}
        sizes.{{ side }}_units,
        {{ adlift._draw_rate('sizes.' ~ side ~ '_units', 'sizes.exposed_units + sizes.control_units', 'most_informative.information') }}
            as {{ side }}_draw_rate,
    {% endfor %}
    cast(null as date) as first_day,
    cast(null as date) as last_day,
    cast(null as double) as spend,
    case
        when sizes.input_rows = 0 then {{ adlift._facts(problem="'no_rows'") }}
        when repeated_ids.ids > 0 then {{ adlift._facts(problem="'repeated_ids'", ids='repeated_ids.ids') }}
        when sizes.design = 'experiment' and least(sizes.exposed_units, sizes.control_units) = 0
            then {{ adlift._facts(problem="'empty_holdout'", held_out='sizes.control_units', others='sizes.exposed_units') }}
        when sizes.exposed_units = 0 or sizes.control_units = 0
            then {{ adlift._facts(
                problem="'empty_group'", exposed='sizes.exposed_units', controls='sizes.control_units',
                left_out='sizes.left_out', example='sizes.other_exposure',
            ) }}
        when sizes.bad_propensities > 0 then {{ adlift._facts(problem="'bad_propensities'", users='sizes.bad_propensities') }}
        when sizes.bad_clicks > 0 then {{ adlift._facts(problem="'bad_clicks'", users='sizes.bad_clicks') }}
    end as problem
from sizes
left join most_informative on sizes.comparison_id = most_informative.comparison_id
left join repeated_ids on sizes.study_id = repeated_ids.study_id
