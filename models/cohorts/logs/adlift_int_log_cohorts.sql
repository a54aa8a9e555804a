-- One row per comparison: its size, how much of it to draw, and what, if anything, makes it hopeless.
-- Key: comparison_id.
{{ config(enabled=adlift._is_needed('log')) }}

with periods as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
),

names as (
    select * from {{ ref('adlift', 'adlift_stg_log_names') }}
),

reach as (
    select
        comparison_id,
        count(*) as users,
        cast(sum(impressions) as bigint) as impressions,
        sum(cost) as spend
    from {{ ref('adlift', 'adlift_int_log_reach') }}
    group by comparison_id
),

-- The whole of a portfolio has no chances of its own, only users.
members as (
    select
        comparison_id,
        exposed_units,
        control_units
    from {{ ref('adlift', 'adlift_int_log_members') }}
    union all
    select
        users.comparison_id,
        case when users.step is null and users.exposed_at is not null then 1 else 0 end as exposed_units,
        1 as control_units
    from {{ ref('adlift', 'adlift_int_log_users') }} as users
    inner join periods on users.comparison_id = periods.comparison_id
    where periods.design = 'total' and users.is_at_risk
),

sizes as (
    select
        periods.comparison_id,
        count(*) filter (where members.exposed_units > 0) as exposed_users,
        count(*) filter (where members.exposed_units = 0) as control_users,
        cast(coalesce(sum(members.exposed_units), 0) as bigint) as exposed_units,
        cast(coalesce(sum(members.control_units), 0) as bigint) as control_units
    from periods
    left join members on periods.comparison_id = members.comparison_id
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
        max({{ adlift._information('exposed', 'control') }}) as information,
        max(exposed) as exposed_converters
    from converters
    group by comparison_id
),

placements as (
    select array_agg(distinct event_name) as known
    from {{ ref('adlift', 'adlift_stg_log_days') }}
    where log_name = 'impressions'
),

unknown_placements as (
    select
        names.comparison_id,
        min(names.event_name) as event_name
    from names
    cross join placements
    where names.log_name = 'impressions'
    group by names.comparison_id, names.purpose
    having count(*) filter (where array_contains(placements.known, names.event_name)) = 0
),

inputs as (
    select * from {{ ref('adlift', 'adlift_stg_log_inputs') }}
    where is_required
),

repeated_ids as (
    select count(*) as ids from {{ ref('adlift', 'adlift_stg_log_ids') }}
    where users_rows > 1
),

largest_losses as (
    select
        comparison_id,
        {% for column in ['step', 'rule', 'exposed_dropped'] %}
            max_by({{ column }}, exposed_dropped * 100 - step) as largest_{{ column }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ ref('adlift', 'adlift_int_log_attrition') }}
    where exposed_dropped > 0
    group by comparison_id
),

problems as (
    select
        comparison_id,
        problem,
        0 as priority
    from {{ ref('adlift', 'adlift_stg_comparisons') }}
    where problem is not null
    union all
    select
        inputs.comparison_id,
        {{ adlift._facts(problem="case when matches.ids = 0 then 'no_ids' else 'no_matches' end", log_name='matches.log_name') }} as problem,
        -- An empty input explains why the others match no one. Failing that, suspect the activity log last.
        case when matches.ids = 0 then 1 when matches.log_name <> 'activity' then 2 else 3 end as priority
    from inputs
    inner join {{ ref('adlift', 'adlift_stg_log_matches') }} as matches on inputs.log_name = matches.log_name
    where matches.matched_ids = 0
    union all
    select
        inputs.comparison_id,
        {{ adlift._facts(problem="'repeated_users'", ids='repeated_ids.ids') }} as problem,
        4 as priority
    from inputs
    cross join repeated_ids
    where inputs.log_name = 'users' and repeated_ids.ids > 0
    union all
    select
        unknown_placements.comparison_id,
        {{ adlift._facts(problem="'unknown_name'", log_name="'impressions'", name='unknown_placements.event_name', known='placements.known') }} as problem,
        5 as priority
    from unknown_placements
    cross join placements
    union all
    select
        periods.comparison_id,
        case
            when periods.design = 'experiment' and periods.counted_until > periods.starts_at
                then {{ adlift._facts(problem="'empty_holdout'", held_out='sizes.control_units', others='sizes.exposed_units') }}
            when sizes.exposed_units > 0 then {{ adlift._facts(problem="'no_controls'") }}
            when periods.counted_until <= periods.starts_at or losses.largest_step = {{ adlift._log_steps().unfinished }}
                then {{ adlift._facts(
                    problem="'unfinished'", window_days='periods.window_days', first_log_to_end='periods.first_log_to_end',
                    last_day=adlift._local_day('periods.complete_through'),
                ) }}
            else {{ adlift._facts(
                problem="'nobody_exposed'", kind='periods.kind', first_day='periods.first_day', last_day='periods.last_day',
                rule='losses.largest_rule', users='losses.largest_exposed_dropped',
            ) }}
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
    sizes.control_users,
    case when periods.design = 'exposure' then sizes.exposed_users else coalesce(reach.users, 0) end as exposed_users,
    coalesce(reach.impressions, 0) as impressions,
    reach.users is null and coalesce(losses.largest_step <> {{ adlift._log_steps().unfinished }}, true) as is_idle,
    {% set sampling = adlift._sampling() %}
    {% for side in ['exposed', 'control'] %}
        sizes.{{ side }}_units,
        case
            -- An unserved chance without a conversion says little, so even a dense outcome needs only some.
            when periods.design = 'impressions' then least(1, greatest(
                {{ sampling.portfolio_draws }}e0 / greatest(periods.placements, 5),
                {{ sampling.draws_per_converter if side == 'exposed' else sampling.portfolio_draws_per_converter }}e0
                * most_informative.exposed_converters * sizes.exposed_units / greatest(sizes.exposed_users, 1)
            ) / greatest(sizes.{{ side }}_units, 1))
            else {{ adlift._draw_rate('sizes.' ~ side ~ '_units', 'sizes.exposed_units + sizes.control_units', 'coalesce(most_informative.information, 0)') }}
        end as {{ side }}_draw_rate,
    {% endfor %}
    periods.first_day,
    case when periods.served_until > periods.counted_until then {{ adlift._local_day('periods.served_until - 1') }} else periods.last_day end as last_day,
    reach.spend,
    first_problems.problem
from periods
inner join sizes on periods.comparison_id = sizes.comparison_id
left join most_informative on periods.comparison_id = most_informative.comparison_id
left join reach on periods.comparison_id = reach.comparison_id
left join largest_losses as losses on periods.comparison_id = losses.comparison_id
left join first_problems on periods.comparison_id = first_problems.comparison_id
