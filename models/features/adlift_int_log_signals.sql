-- One row per comparison and name in a log (a category, outcome, other placement or audience) that
-- becomes a feature. Where a log has too many names, those that best tell the arms apart are kept.
-- The next categories that lean towards the exposed share one signal. Studies share the signals'
-- numbers. Every category also stands in exactly one that `is_part_of_total`, so those add up to all activity.
-- Key: comparison_id, log_name, event_name.
{% if not adlift._is_needed('log') %}
{{ adlift._no_rows('0 as signal') }}
{% else %}
{% set design = adlift._log_design() %}

with names as (
    select distinct
        periods.comparison_id,
        periods.design,
        days.log_name,
        days.event_name
    from {{ ref('adlift', 'adlift_stg_log_days') }} as days
    inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods
        on days.event_day <= {{ adlift._local_day('periods.chances_until') }}
    where periods.design <> 'total'
),

candidates as (
    select
        names.*,
        own.purpose is not null and (own.purpose <> 'placement' or names.design = 'impressions') as is_required,
        coalesce(own.is_pooled and names.design = 'impressions', false) as is_pooled,
        case when names.log_name = 'activity' then {{ design.categories }} else {{ design.names_per_log }} end as room,
        count(*) over (partition by names.comparison_id, names.log_name) as name_count
    from names
    left join {{ ref('adlift', 'adlift_stg_log_names') }} as own
        on
            names.comparison_id = own.comparison_id
            and names.log_name = own.log_name
            and names.event_name = own.event_name
    where own.purpose is null or own.purpose <> 'placement' or names.design <> 'exposure'
),

crowded as (
    select * from candidates
    where name_count > room
),

-- One chance a user and arm keeps the join to their events linear.
user_chances as (
    select
        comparison_id,
        user_key,
        is_exposed,
        min_by(moment, draw) as moment,
        min(draw) as draw
    from {{ ref('adlift', 'adlift_int_log_sample') }}
    where is_drawn and comparison_id in (select crowded.comparison_id from crowded)
    group by comparison_id, user_key, is_exposed
),

screened as (
    select *
    from (
        select
            *,
            row_number() over (partition by comparison_id, is_exposed order by draw, user_key) as position_in_arm
        from user_chances
    ) as ranked
    where position_in_arm <= {{ design.screened_users }}
),

crowded_events as (
    select events.*
    from {{ ref('adlift', 'adlift_stg_log_events') }} as events
    semi join crowded on events.log_name = crowded.log_name and events.event_name = crowded.event_name
),

recency as (
    select
        screened.comparison_id,
        screened.is_exposed,
        events.log_name,
        events.event_name,
        min(screened.moment - events.known_at) as age
    from screened
    inner join crowded_events as events on screened.user_key = events.user_key
    where events.known_at < screened.moment
    group by screened.comparison_id, screened.user_key, screened.is_exposed, events.log_name, events.event_name
),

horizons (horizon) as (
    values ({{ design.screened_horizons | join('), (') }})
),

bands as (
    select
        comparison_id,
        log_name,
        event_name,
        case
            {% for horizon in design.screened_horizons %}
                when age <= {{ horizon }} then {{ horizon }}
            {% endfor %}
        end as least_horizon,
        count(*) as users,
        count(*) filter (where is_exposed) as exposed
    from recency
    group by 1, 2, 3, 4 -- noqa: AM06
),

reach as (
    select
        bands.comparison_id,
        bands.log_name,
        bands.event_name,
        horizons.horizon,
        sum(bands.users) as users,
        sum(bands.exposed) as exposed
    from bands
    inner join horizons on bands.least_horizon <= horizons.horizon
    group by bands.comparison_id, bands.log_name, bands.event_name, horizons.horizon
),

-- Busy users have more of every name, so each is measured against the others in its log.
expected as (
    select
        reach.*,
        (sum(reach.exposed) over all_names + 1) / cast(sum(reach.users) over all_names + 2 as double) as usual_share
    from reach
    semi join crowded on {{ adlift._same_group(['comparison_id', 'log_name', 'event_name'], 'reach', 'crowded') }}
    window all_names as (partition by reach.comparison_id, reach.log_name, reach.horizon)
),

scores as (
    select
        comparison_id,
        log_name,
        event_name,
        max(z) as leaning,
        max(abs(z)) as strength
    from (
        select
            *,
            (exposed - users * usual_share) / sqrt(users * usual_share * (1 - usual_share)) as z
        from expected
    ) as deviations
    group by comparison_id, log_name, event_name
),

ranked as (
    select
        candidates.*,
        scores.leaning,
        candidates.is_required or row_number() over (
            partition by candidates.comparison_id, candidates.log_name
            order by coalesce(scores.strength, 0) desc, candidates.event_name
        ) <= candidates.room as is_kept
    from candidates
    left join scores
        on
            candidates.comparison_id = scores.comparison_id
            and candidates.log_name = scores.log_name
            and candidates.event_name = scores.event_name
),

valued as (
    select distinct event_name from {{ ref('adlift', 'adlift_stg_log_days') }}
    where log_name = 'outcomes' and rows_with_amount > 0
),

labelled as (
    select
        comparison_id,
        log_name,
        event_name,
        is_required as is_own,
        log_name = 'activity' and is_kept as is_part_of_total,
        case when is_pooled or not is_kept then comparison_id end as pooled_for,
        case
            when is_pooled then 'these placements'
            when log_name = 'impressions' then 'placement ' || event_name
            when log_name = 'outcomes' then 'outcome ' || event_name
            when log_name = 'audiences' then 'audience ' || event_name
            when is_kept then 'activity in ' || event_name
            else 'activity among other targeted categories'
        end as signal_name
    from ranked
    where (is_kept or (log_name = 'activity' and leaning > 3)) and event_name <> ''
),

with_the_rest as (
    select * from labelled
    union all
    select distinct
        null as comparison_id,
        log_name,
        event_name,
        false as is_own,
        true as is_part_of_total,
        null as pooled_for,
        null as signal_name
    from names
    where
        log_name = 'activity'
        and event_name not in (
            select labelled.event_name from labelled
            where labelled.is_part_of_total
        )
)

select
    with_the_rest.*,
    with_the_rest.log_name = 'outcomes' and valued.event_name is not null as has_values,
    cast(dense_rank() over (order by with_the_rest.signal_name nulls first, with_the_rest.pooled_for) as integer) as signal
from with_the_rest
left join valued on with_the_rest.event_name = valued.event_name
{% endif %}
