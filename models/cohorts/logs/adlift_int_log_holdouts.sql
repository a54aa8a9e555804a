-- One row per experiment: the moment before which its holdout cannot have made any difference.
-- That is the placement's first impression, or else the last day before the start on which the holdout
-- was still served like the others.
-- Key: comparison_id.
{{ config(enabled=adlift._is_needed('log')) }}
{% set day = adlift._duration(days=1) %}

with experiments as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
    where design = 'experiment'
),

listed as (
    select
        experiments.comparison_id,
        attributes.user_key,
        case when {{ adlift._element('attributes.holdouts', 'experiments.holdout_slot') }} then 1e0 else 0e0 end as held_out
    from experiments
    inner join {{ ref('adlift', 'adlift_stg_log_attributes') }} as attributes on experiments.study_id = attributes.study_id
    where attributes.is_eligible
),

shares as (
    select
        comparison_id,
        avg(held_out) as share
    from listed
    group by comparison_id
),

days as (
    select
        experiments.comparison_id,
        min(arrivals.event_at) as first_at,
        count(distinct arrivals.user_key) as users,
        avg(listed.held_out) as held_out
    from experiments
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names on experiments.comparison_id = names.comparison_id and names.purpose = 'placement'
    inner join {{ ref('adlift', 'adlift_int_log_arrivals') }} as arrivals on names.event_name = arrivals.placement
    inner join listed on experiments.comparison_id = listed.comparison_id and arrivals.user_key = listed.user_key
    where arrivals.event_at < experiments.starts_at
    group by experiments.comparison_id, floor((arrivals.event_at - experiments.starts_at) / {{ day }})
)

select
    experiments.comparison_id,
    coalesce(
        max(days.first_at) filter (where days.users * shares.share >= 10 and days.held_out >= shares.share / 2),
        min(days.first_at),
        min(experiments.starts_at)
    ) as untouched_until
from experiments
left join shares on experiments.comparison_id = shares.comparison_id
left join days on experiments.comparison_id = days.comparison_id
group by experiments.comparison_id
