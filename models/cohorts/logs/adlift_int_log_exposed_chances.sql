-- One row per comparison and chance at which a user at risk was served: their first impression or, in a
-- portfolio, the first of each occasion.
-- Controls draw their lags and ticks from these by `draw_number`, which counts from 0 within a sort.
-- Key: comparison_id, user_key, source_key, trigger_at, moment.
{{ config(enabled=adlift._is_needed('log')) }}
{% set columns = [
    'user_key', 'placement', 'event_at', 'event_day', 'slot', 'earliest', 'moment', 'time_zero', 'trigger_at', 'occasion', 'category',
] %}

with periods as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
),

impressions as (
    select
        comparison_id,
        {{ adlift._leading(columns) }}
        source_key,
        1 as position_in_occasion
    from {{ ref('adlift', 'adlift_int_log_exposures') }}
    where comparison_id in (
        select periods.comparison_id from periods
        where periods.design = 'exposure'
    )
    union all
    select
        periods.comparison_id,
        {{ adlift._leading(columns, 'arrivals') }}
        arrivals.source_key,
        row_number() over (
            partition by periods.comparison_id, arrivals.user_key, arrivals.source_key, coalesce(arrivals.trigger_at, arrivals.moment)
            order by arrivals.time_zero, arrivals.event_at, arrivals.placement
        ) as position_in_occasion
    from {{ ref('adlift', 'adlift_int_log_arrivals') }} as arrivals
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names on arrivals.placement = names.event_name and names.purpose = 'placement'
    inner join periods on names.comparison_id = periods.comparison_id
    where periods.design = 'impressions' and arrivals.time_zero >= periods.starts_at and arrivals.time_zero < periods.chances_until
)

select
    {{ adlift._leading(['comparison_id'] + columns, 'impressions') }}
    periods.seed,
    coalesce(impressions.source_key, 0) as source_key,
    row_number() over (
        partition by impressions.comparison_id, impressions.source_key
        order by impressions.time_zero, impressions.moment, impressions.user_key, impressions.trigger_at
    ) - 1 as draw_number
from impressions
inner join {{ ref('adlift', 'adlift_int_log_users') }} as users
    on impressions.comparison_id = users.comparison_id and impressions.user_key = users.user_key
inner join periods on impressions.comparison_id = periods.comparison_id
where
    users.is_at_risk
    and impressions.position_in_occasion = 1
    and impressions.time_zero < periods.chances_until
    and (impressions.source_key is not null or users.known_at < impressions.earliest)
