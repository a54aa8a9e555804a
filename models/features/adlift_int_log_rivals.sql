-- One row per sampled chance at which a rival was served: another placement that this one displaces,
-- since the exposed get it on the same occasion far less often than the controls do.
-- As a feature, that leaves only controls who got nothing in its place to stand for the exposed.
-- Key: comparison_id, unit_id.
{{ config(enabled=adlift._is_needed('log')) }}

with chances as (
    select * from {{ ref('adlift', 'adlift_int_log_sample') }}
    where design = 'exposure'
),

companions as (
    select distinct
        chances.comparison_id,
        chances.unit_id,
        chances.source_key,
        chances.is_exposed,
        chances.is_drawn,
        arrivals.placement
    from chances
    inner join {{ ref('adlift', 'adlift_int_log_arrivals') }} as arrivals
        on chances.user_key = arrivals.user_key and chances.occasion = arrivals.occasion
    left join {{ ref('adlift', 'adlift_stg_log_names') }} as own
        on chances.comparison_id = own.comparison_id and arrivals.placement = own.event_name and own.purpose = 'placement'
    where own.event_name is null
),

arms as (
    select
        comparison_id,
        source_key,
        count(*) filter (where is_exposed) as exposed,
        count(*) filter (where not is_exposed) as controls
    from chances
    where is_drawn
    group by comparison_id, source_key
),

rivals as (
    select
        companions.comparison_id,
        companions.source_key,
        companions.placement
    from companions
    inner join arms on companions.comparison_id = arms.comparison_id and companions.source_key = arms.source_key
    where companions.is_drawn
    group by companions.comparison_id, companions.source_key, companions.placement
    having
        count(*) filter (where companions.is_exposed) * max(arms.controls)
        < {{ adlift._log_design().rival_ratio }} * count(*) filter (where not companions.is_exposed) * max(arms.exposed)
)

select
    companions.comparison_id,
    companions.unit_id,
    count(*) as rivals
from companions
inner join rivals on {{ adlift._same_group(['comparison_id', 'source_key', 'placement'], 'companions', 'rivals') }}
group by companions.comparison_id, companions.unit_id
