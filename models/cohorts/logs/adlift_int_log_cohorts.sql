-- One row per comparison: its size, how much of it to draw, and what, if anything, makes it hopeless.
{{ config(enabled=adlift._is_needed('log')) }}

with periods as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
),

names as (
    select * from {{ ref('adlift', 'adlift_stg_log_names') }}
),

sizes as (
    select
        periods.comparison_id,
        count(*) filter (where members.is_exposed) as exposed_units,
        count(*) filter (where not members.is_exposed) as control_users,
        cast(coalesce(sum(members.control_units), 0) as bigint) as control_units
    from periods
    left join {{ ref('adlift', 'adlift_int_log_members') }} as members on periods.comparison_id = members.comparison_id
    group by periods.comparison_id
),

converters as (
    select
        conversions.comparison_id,
        count(distinct conversions.user_key) filter (
            where conversions.exposed_at < periods.counted_until
            and conversions.occurs_at - conversions.exposed_at between 0 and periods.window_length - 1
        ) as exposed,
        count(distinct conversions.user_key) filter (where conversions.precedes_exposure) as control
    from {{ ref('adlift', 'adlift_int_log_conversions') }} as conversions
    inner join periods on conversions.comparison_id = periods.comparison_id
    group by conversions.comparison_id, conversions.outcome
),

most_informative as (
    select
        comparison_id,
        max({{ adlift._information('exposed', 'control') }}) as information
    from converters
    group by comparison_id
),

costs as (
    select
        comparison_id,
        sum(cost) as spend
    from {{ ref('adlift', 'adlift_int_log_reach') }}
    group by comparison_id
),

placements as (
    select event_name from {{ ref('adlift', 'adlift_stg_log_days') }}
    where log_name = 'impressions'
),

unknown_placements as (
    select
        comparison_id,
        min(concat_ws('', 'There is no "', event_name, '" in adlift_impressions; ', {{ adlift._name_advice("'impressions'", 'names.event_name') }})) as problem
    from names
    where log_name = 'impressions'
    group by comparison_id, purpose
    having count(*) filter (where event_name in (select placements.event_name from placements)) = 0
),

inputs as (
    {{ adlift._log_inputs_by_comparison() }}
),

input_problems as (
    select
        inputs.comparison_id,
        case
            when matches.ids = 0
                then concat_ws('', 'adlift_', matches.log_name, ' has no rows with a user id; check it, its "where" and adlift_ignore_ids.')
            else concat_ws('',
                'The user ids in adlift_', matches.log_name, ', such as "', matches.unmatched_example,
                '", match no one in the other inputs; map user_id to the same id everywhere with "columns".'
            )
        end as problem,
        -- An empty input explains why the others match no one. Failing that, suspect the activity log last.
        case when matches.ids = 0 then 1 when matches.log_name <> 'activity' then 2 else 3 end as priority
    from inputs
    inner join {{ ref('adlift', 'adlift_stg_log_matches') }} as matches on inputs.log_name = matches.log_name
    where inputs.is_required and matches.matched_ids = 0
),

repeated_ids as (
    select
        count(*) as ids,
        min(user_id) as example
    from {{ ref('adlift', 'adlift_stg_log_ids') }}
    where users_rows > 1
),

largest_losses as (
    select
        comparison_id,
        max_by(concat_ws('', rule, ' (', {{ adlift._count_text('exposed_dropped') }}, ')'), exposed_dropped * 100 - step) as rule
    from {{ ref('adlift', 'adlift_int_log_attrition') }}
    where exposed_dropped > 0
    group by comparison_id
),

problems as (
    select
        comparison_id,
        problem,
        priority
    from input_problems
    union all
    select
        inputs.comparison_id,
        concat_ws('',
            'User ids are repeated in adlift_users (', {{ adlift._count_text('repeated_ids.ids') }}, ' of them, such as "', repeated_ids.example,
            '"); give each user one row, or list a placeholder in adlift_ignore_ids.'
        ) as problem,
        4 as priority
    from inputs
    cross join repeated_ids
    where inputs.log_name = 'users' and inputs.is_required and repeated_ids.ids > 0
    union all
    select
        comparison_id,
        problem,
        5 as priority
    from unknown_placements
    union all
    select
        periods.comparison_id,
        case
            when sizes.exposed_units > 0
                then 'The control group is empty: no user had a chance to be exposed and was not; check that adlift_activity covers everyone.'
            when periods.counted_until <= periods.starts_at or losses.rule like '{{ adlift._log_rules().unfinished }}%'
                then concat_ws('',
                    'There is nothing to count yet: no exposed user has a finished ', periods.window_days, '-day window',
                    {{ adlift._log_end_advice('periods') }}
                )
            else concat_ws('',
                'The exposed group is empty: nobody counts as first exposed from ', periods.first_day, ' to ', periods.last_day,
                ', most often for the reason "' || losses.rule || '"', '; check the dates, and see adlift_attrition.'
            )
        end as problem,
        6 as priority
    from periods
    inner join sizes on periods.comparison_id = sizes.comparison_id
    left join largest_losses as losses on periods.comparison_id = losses.comparison_id
    where sizes.exposed_units = 0 or sizes.control_units = 0
),

first_problems as (
    select
        comparison_id,
        min_by(problem, concat_ws('', priority, problem)) as problem
    from problems
    group by comparison_id
)

select
    periods.comparison_id,
    sizes.exposed_units as exposed_users,
    sizes.control_users,
    {% for side in ['exposed', 'control'] %}
        sizes.{{ side }}_units,
        {{ adlift._draw_rate('sizes.' ~ side ~ '_units', 'sizes.exposed_units + sizes.control_units', 'coalesce(most_informative.information, 0)') }}
            as {{ side }}_draw_rate,
    {% endfor %}
    periods.first_day,
    periods.last_day,
    coalesce(periods.given_spend, costs.spend) as spend,
    first_problems.problem
from periods
inner join sizes on periods.comparison_id = sizes.comparison_id
left join most_informative on periods.comparison_id = most_informative.comparison_id
left join costs on periods.comparison_id = costs.comparison_id
left join first_problems on periods.comparison_id = first_problems.comparison_id
