-- One row per comparison, user and tick: a chance that no logged event brings.
-- Ticks fall at the moments when others were so exposed, so that a mail sent to everyone at 9:30 is
-- compared at 9:30. Those moments are cut into rounds, about one a day.
-- Key: comparison_id, user_key, occasion, moment.
{{ config(enabled=adlift._is_needed('log')) }}

with tick_moments as (
    select * from {{ ref('adlift', 'adlift_int_log_tick_moments') }}
),

rounds as (
    select
        comparison_id,
        seed,
        exposures,
        rounds,
        {{ adlift._count_to('rounds') }} as round_number
    from {{ ref('adlift', 'adlift_int_log_sorts') }}
    where source_key = 0
),

-- A Poisson number of ticks a round makes them independent of each other. With exactly one, a control's
-- risk of exposure in the rest of its own round would be missing from its reweighted outcome.
user_rounds as (
    select
        rounds.*,
        users.user_key,
        users.known_at,
        {{ adlift._hash(['rounds.seed', 'users.user_key', 'rounds.round_number']) }} as round_key
    from {{ ref('adlift', 'adlift_int_log_users') }} as users
    inner join rounds on users.comparison_id = rounds.comparison_id
    where users.is_at_risk and users.known_at is not null
),

tick_draws as (
    select
        *,
        {{ adlift._count_to(adlift._poisson_count('luck')) }} as tick_number
    from (select *, {{ adlift._uniform('round_key', 'ticks') }} as luck from user_rounds) as drawn
),

{% set tick_key = adlift._hash(['tick_draws.round_key', 'tick_draws.tick_number']) %}
-- A send is one decision for each user, however long it takes.
sends as (
    select
        tick_draws.comparison_id,
        tick_draws.user_key,
        tick_moments.send_number,
        min_by(tick_moments.draw_number, {{ tick_key }}) as draw_number
    from tick_draws
    inner join tick_moments
        on
            tick_draws.comparison_id = tick_moments.comparison_id
            and tick_moments.draw_number = cast(floor(
                (tick_draws.round_number - 1 + {{ adlift._uniform(tick_key, 'moment') }}) * tick_draws.exposures / tick_draws.rounds
            ) as bigint)
    where tick_draws.known_at < tick_moments.event_at
    group by tick_draws.comparison_id, tick_draws.user_key, tick_moments.send_number
),

ticks as (
    select
        sends.comparison_id,
        sends.user_key,
        tick_moments.placement,
        tick_moments.event_at,
        tick_moments.event_day,
        tick_moments.slot,
        tick_moments.time_zero,
        tick_moments.occasion
    from sends
    inner join tick_moments on sends.comparison_id = tick_moments.comparison_id and sends.draw_number = tick_moments.draw_number
    left join tick_moments as own on {{ adlift._same_group(['comparison_id', 'user_key', 'send_number'], 'sends', 'own') }}
    where own.user_key is null
)

-- An impression at a trigger's lag would have been put down to that trigger, which leaves no room for a tick.
select
    ticks.comparison_id,
    ticks.user_key,
    ticks.event_at as earliest,
    ticks.event_at as moment,
    ticks.time_zero,
    0 as source_key,
    cast(null as bigint) as trigger_at,
    min(ticks.occasion) as occasion,
    cast(null as string) as category
from ticks
left join {{ ref('adlift', 'adlift_int_log_triggers') }} as triggers
    on ticks.placement = triggers.event_name and triggers.log_name = 'impressions' and ticks.slot <= triggers.slot
left join {{ ref('adlift', 'adlift_int_log_occasions') }} as occasions
    on
        {{ adlift._source_key('triggers') }} = occasions.source_key
        and ticks.user_key = occasions.user_key
        and {{ adlift._slot_end('ticks', 'triggers.slot') }} - triggers.lag_to <= occasions.ends_at
        and {{ adlift._slot_end('ticks', 'triggers.slot') }} - triggers.lag_from >= occasions.ends_at
group by ticks.comparison_id, ticks.user_key, ticks.event_at, ticks.time_zero
having count(occasions.user_key) = 0
