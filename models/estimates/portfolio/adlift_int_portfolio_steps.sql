-- One row per placement of a portfolio and impression of it, or sampled chance of one.
--   frequency  the least of the bin of how many impressions the user had in the window before it
--   stage      an impression before the period (-1), in it (0) or after it (1). A placement with a holdout
--              is measured as its experiment is, by all its impressions
--   surprise   of a chance: whether it was served less the chance of that, weighted
-- Key: none.
{{ config(enabled=adlift._is_needed('log')) }}

with periods as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
    where design = 'impressions'
),

steps as (
    select
        periods.comparison_id,
        arrivals.user_key,
        arrivals.moment,
        arrivals.time_zero,
        cast(arrivals.repeats as integer) as impressions,
        arrivals.cost,
        cast(null as bigint) as unit_id,
        0e0 as surprise
    from {{ ref('adlift', 'adlift_int_log_arrivals') }} as arrivals
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names on arrivals.placement = names.event_name and names.purpose = 'placement'
    inner join periods on names.comparison_id = periods.comparison_id
    inner join {{ ref('adlift', 'adlift_int_log_users') }} as users
        on periods.comparison_id = users.comparison_id and arrivals.user_key = users.user_key
    where users.is_at_risk and arrivals.time_zero between periods.starts_at - 2 * periods.window_length and periods.outcomes_until - 1
    union all
    select
        chances.comparison_id,
        chances.user_key,
        chances.moment,
        chances.time_zero,
        0 as impressions,
        null as cost,
        chances.unit_id,
        case when chances.is_exposed then units.weight else -units.weight end as surprise
    from {{ ref('adlift', 'adlift_int_log_sample') }} as chances
    inner join {{ ref('adlift', 'adlift_int_weighted_units') }} as units
        on chances.comparison_id = units.comparison_id and chances.unit_id = units.unit_id
    where chances.design = 'impressions'
),

-- A frame's length must be a constant, so time is scaled until every window is a day long.
counted as (
    select
        steps.*,
        periods.study_id,
        case
            when periods.holdout_slot is not null then 0
            when steps.time_zero < periods.starts_at then -1
            when steps.time_zero >= periods.counted_until then 1
            else 0
        end as stage,
        steps.time_zero >= periods.starts_at as has_started,
        sum(steps.impressions) over (
            partition by steps.comparison_id, steps.user_key
            order by cast(floor((steps.moment - periods.starts_at) / periods.window_days) as bigint)
            range between {{ adlift._duration(days=1) - 1 }} preceding and 1 preceding
        ) as earlier
    from steps
    inner join periods on steps.comparison_id = periods.comparison_id
)

select
    study_id,
    comparison_id,
    user_key,
    time_zero,
    stage,
    has_started,
    impressions,
    cost,
    unit_id,
    surprise,
    case {% for least in adlift._log_design().frequencies %} when earlier >= {{ least }} then {{ least }} {% endfor %} else 0 end as frequency
from counted
