-- One row per comparison and chance: a moment at which a user, not yet exposed, could have been.
-- Features come from strictly before event_at, and the window opens at time_zero. The two differ only
-- for a chance that has a date and no time.
{{ config(enabled=adlift._is_needed('log')) }}
{% set design = adlift._log_design() %}

with periods as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
),

users as (
    select * from {{ ref('adlift', 'adlift_int_log_users') }}
    where is_at_risk
),

-- Nobody had a chance on a day when the placement served nothing.
served_days as (
    select distinct
        names.comparison_id,
        days.event_day
    from {{ ref('adlift', 'adlift_stg_log_days') }} as days
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names
        on days.log_name = names.log_name and days.event_name = names.event_name and names.purpose = 'placement'
    inner join periods on names.comparison_id = periods.comparison_id
    where days.event_day between periods.first_day and {{ adlift._local_day('periods.chances_until') }}
),

exposed as (
    select
        exposures.comparison_id,
        exposures.user_key,
        exposures.event_at,
        exposures.time_zero,
        exposures.is_tick,
        exposures.category,
        users.joined_at,
        periods.seed
    from {{ ref('adlift', 'adlift_int_log_exposures') }} as exposures
    inner join users on exposures.comparison_id = users.comparison_id and exposures.user_key = users.user_key
    inner join periods on exposures.comparison_id = periods.comparison_id
    where exposures.time_zero < periods.chances_until
),

-- A sort of chance that brings few of the exposures needs only a random share of its controls.
sorts as (
    select
        comparison_id,
        seed,
        count(*) filter (where is_tick) as tick_exposures,
        least(1, avg(case when is_tick then 0 else 1 end) / {{ design.minor_sort_share }}) as page_rate,
        least(1, avg(case when is_tick then 1 else 0 end) / {{ design.minor_sort_share }}) as tick_rate
    from exposed
    group by comparison_id, seed
),

pages as (
    select
        served_days.comparison_id,
        activity.user_key,
        activity.event_at,
        activity.known_at as time_zero,
        false as is_tick,
        activity.event_name as category
    from {{ ref('adlift', 'adlift_stg_log_events') }} as activity
    inner join served_days on activity.event_day = served_days.event_day
    inner join sorts on served_days.comparison_id = sorts.comparison_id
    where
        activity.log_name = 'activity'
        and activity.is_new_moment
        and sorts.page_rate > 0
        and {{ adlift._uniform(adlift._hash(['sorts.seed', 'activity.user_key', 'activity.event_at']), 'page') }} < sorts.page_rate
),

-- Ticks fall at the moments when others were exposed off the logged pages, so that a mail sent to
-- everyone at 9:30 is compared at 9:30. Those moments are cut into rounds, about one a day.
tick_moments as (
    select
        comparison_id,
        event_at,
        time_zero,
        row_number() over (partition by comparison_id order by time_zero, event_at) - 1 as moment_number
    from exposed
    where is_tick
),

round_counts as (
    select
        sorts.comparison_id,
        sorts.seed,
        sorts.tick_exposures,
        cast(ceil(sorts.tick_rate * greatest(count(*), 7)) as integer) as rounds
    from sorts
    inner join served_days on sorts.comparison_id = served_days.comparison_id
    where sorts.tick_exposures > 0
    group by sorts.comparison_id, sorts.seed, sorts.tick_exposures, sorts.tick_rate
),

rounds as (
    select
        *,
        {{ adlift._count_to('rounds') }} as round_number
    from round_counts
),

-- A Poisson number of ticks a round makes them independent of each other. With exactly one, a control's
-- risk of exposure in the rest of its own round would be missing from its reweighted outcome.
user_rounds as (
    select
        rounds.*,
        users.user_key,
        {{ adlift._hash(['rounds.seed', 'users.user_key', 'rounds.round_number']) }} as round_key
    from users
    inner join rounds on users.comparison_id = rounds.comparison_id
    where users.known_at is not null
),

tick_draws as (
    select
        *,
        {{ adlift._count_to(adlift._poisson_count('luck')) }} as tick_number
    from (select *, {{ adlift._uniform('round_key', 'ticks') }} as luck from user_rounds) as drawn
),

ticks as (
    select distinct
        tick_draws.comparison_id,
        tick_draws.user_key,
        tick_moments.event_at,
        tick_moments.time_zero
    from tick_draws
    inner join tick_moments
        on
            tick_draws.comparison_id = tick_moments.comparison_id
            and tick_moments.moment_number = cast(floor(
                (tick_draws.round_number - 1 + {{ adlift._uniform(adlift._hash(['tick_draws.round_key', 'tick_draws.tick_number']), 'moment') }})
                * tick_draws.tick_exposures / tick_draws.rounds
            ) as bigint)
),

-- An activity row that has only a date claims its whole day's impressions, which leaves no room for ticks.
active_days as (
    select
        user_key,
        event_day
    from {{ ref('adlift', 'adlift_stg_log_events') }}
    where log_name = 'activity' and is_dated
),

candidates as (
    select * from pages
    union all
    select
        ticks.*,
        true as is_tick,
        null as category
    from ticks
    where not exists (
        select 1 from active_days
        where active_days.user_key = ticks.user_key and active_days.event_day = {{ adlift._local_day('ticks.event_at') }}
    )
),

unexposed as (
    select
        candidates.*,
        users.joined_at
    from candidates
    inner join users on candidates.comparison_id = users.comparison_id and candidates.user_key = users.user_key
    where
        coalesce(candidates.time_zero < users.exposed_at, true)
        and coalesce(users.saw_base_at < candidates.event_at, true)
        and (not candidates.is_tick or users.known_at < candidates.event_at)
),

chances as (
    {% set columns = 'comparison_id, user_key, event_at, time_zero, is_tick, category, joined_at' %}
    select {{ columns }}, true as is_exposed from exposed
    union all
    select {{ columns }}, false as is_exposed from unexposed
)

select
    chances.comparison_id,
    chances.user_key,
    chances.event_at,
    chances.time_zero,
    chances.is_tick,
    chances.category,
    chances.is_exposed,
    chances.time_zero < periods.counted_until and coalesce(chances.time_zero <= chances.joined_at, true) as is_counted
from chances
inner join periods on chances.comparison_id = periods.comparison_id
where chances.time_zero < periods.chances_until
