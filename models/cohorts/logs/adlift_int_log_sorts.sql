-- One row per comparison and sort of chance: a kind of trigger event, or ticks under the source_key 0.
-- A sort that brings few of the exposures needs only a random share of its controls. So does a small
-- placement among many, or a portfolio's work would grow with their number.
-- Key: comparison_id, source_key.
{{ config(enabled=adlift._is_needed('log')) }}
{% set design = adlift._log_design() %}

with sorts as (
    select
        comparison_id,
        source_key,
        count(*) as exposures,
        greatest(count(distinct event_day), 7) as days,
        least(1, 1e0 * count(*) / sum(count(*)) over (partition by comparison_id) / {{ design.minor_sort_share }}) as minor_rate
    from {{ ref('adlift', 'adlift_int_log_exposed_chances') }}
    group by comparison_id, source_key
),

daily as (
    select
        source_key,
        count(*) / (1e0 * count(distinct event_day)) as occasions
    from {{ ref('adlift', 'adlift_int_log_occasions') }}
    group by source_key
),

everyone as (
    select count(*) as users from {{ ref('adlift', 'adlift_stg_log_ids') }}
),

sized as (
    select
        sorts.*,
        periods.seed,
        periods.design,
        periods.placements,
        everyone.users,
        sorts.days * coalesce(daily.occasions, everyone.users) as chances
    from sorts
    inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on sorts.comparison_id = periods.comparison_id
    cross join everyone
    left join daily on sorts.source_key = daily.source_key
),

rated as (
    select
        *,
        case
            when design = 'exposure' then minor_rate
            else least(1, greatest(
                {{ design.controls_per_impression }} * exposures / chances,
                minor_rate * greatest({{ design.unthinned_placements }}e0 / placements, {{ adlift._sampling().least_draws }}e0 / chances)
            ))
        end as control_rate
    from sized
)

select
    comparison_id,
    seed,
    source_key,
    exposures,
    control_rate,
    cast(ceil(control_rate * greatest(days, case when design = 'exposure' then 0 else {{ design.ticks_per_impression }}e0 * exposures / users end)) as integer)
        as rounds
from rated
