-- One row per comparison and user at risk whose first impression may fall in a counted window.
-- Controls draw their lags and ticks from these by `draw_number`, which counts from 0 within a sort.
-- Key: comparison_id, user_key.
{{ config(enabled=adlift._is_needed('log')) }}

select
    exposures.comparison_id,
    exposures.user_key,
    exposures.placement,
    exposures.event_at,
    exposures.event_day,
    exposures.slot,
    exposures.earliest,
    exposures.moment,
    exposures.time_zero,
    exposures.trigger_at,
    exposures.occasion,
    exposures.category,
    periods.seed,
    coalesce(exposures.source_key, 0) as source_key,
    row_number() over (
        partition by exposures.comparison_id, exposures.source_key order by exposures.time_zero, exposures.moment, exposures.user_key
    ) - 1 as draw_number
from {{ ref('adlift', 'adlift_int_log_exposures') }} as exposures
inner join {{ ref('adlift', 'adlift_int_log_users') }} as users
    on exposures.comparison_id = users.comparison_id and exposures.user_key = users.user_key
inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on exposures.comparison_id = periods.comparison_id
where users.is_at_risk and exposures.time_zero < periods.chances_until
