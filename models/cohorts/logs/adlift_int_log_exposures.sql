-- One row per comparison and user who ever saw the placement: their first impression of it.
-- Only a study of first exposures looks back before its first day.
-- Key: comparison_id, user_key.
{{ config(enabled=adlift._is_needed('log')) }}

with impressions as (
    select
        names.comparison_id,
        arrivals.*,
        row_number() over (
            partition by names.comparison_id, arrivals.user_key order by arrivals.time_zero, arrivals.event_at, arrivals.placement
        ) as position_for_user,
        max(
            case when arrivals.time_zero >= periods.starts_at and arrivals.time_zero < periods.ends_at then 1 else 0 end
        ) over (partition by names.comparison_id, arrivals.user_key) = 1 as is_reached_in_period
    from {{ ref('adlift', 'adlift_int_log_arrivals') }} as arrivals
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names
        on arrivals.placement = names.event_name and names.purpose = 'placement'
    inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on names.comparison_id = periods.comparison_id
    where periods.design = 'exposure' or (arrivals.time_zero >= periods.starts_at and arrivals.time_zero < periods.outcomes_until)
)

select * from impressions
where position_for_user = 1
