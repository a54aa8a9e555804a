-- One row per placement of a portfolio and impression of it, or sampled chance of one.
--   frequency  the least of the bin of how many impressions the user had in the window before it
--   level      how likely the user was to convert: from 0, under half of the usual for the placement's
--              impressions, to 3, twice that or more. An impression that was not scored counts as usual
--   stage      an impression before the period (-1), in it (0) or after it (1). A placement with a holdout
--              is measured as its experiment is, by all its impressions
--   surprise   of a chance: whether it was served less the chance of that, weighted
-- Key: none.
{{ config(enabled=adlift._is_needed('log')) }}

with periods as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
    where design = 'impressions'
),

first_measures as (
    select
        comparison_id,
        min(measure) as measure
    from {{ ref('adlift', 'adlift_int_main_measures') }}
    group by comparison_id
),

terms as (
    select terms.*
    from {{ ref('adlift', 'adlift_int_terms') }} as terms
    inner join first_measures on terms.comparison_id = first_measures.comparison_id and terms.measure = first_measures.measure
    inner join periods on terms.comparison_id = periods.comparison_id
),

usual as (
    select
        comparison_id,
        sum(backscale * control_prediction) / sum(backscale) as prediction
    from terms
    where is_exposed
    group by comparison_id
),

chances as (
    select
        chances.comparison_id,
        chances.user_key,
        chances.moment,
        chances.time_zero,
        chances.unit_id,
        chances.is_exposed,
        case when chances.is_exposed then terms.weight else -terms.weight end as surprise,
        case
            {% for level in [3, 2, 1] %}
                when terms.control_prediction >= {{ 2 ** (level - 2) }} * usual.prediction then {{ level }}
            {% endfor %}
            else 0
        end as level
    from {{ ref('adlift', 'adlift_int_log_sample') }} as chances
    inner join terms on chances.comparison_id = terms.comparison_id and chances.unit_id = terms.unit_id
    inner join usual on chances.comparison_id = usual.comparison_id
),

scored as (
    select
        comparison_id,
        user_key,
        moment,
        max(level) as level
    from chances
    where is_exposed
    group by comparison_id, user_key, moment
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
        0e0 as surprise,
        coalesce(scored.level, 2) as level
    from {{ ref('adlift', 'adlift_int_log_arrivals') }} as arrivals
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names on arrivals.placement = names.event_name and names.purpose = 'placement'
    inner join periods on names.comparison_id = periods.comparison_id
    inner join {{ ref('adlift', 'adlift_int_log_users') }} as users
        on periods.comparison_id = users.comparison_id and arrivals.user_key = users.user_key
    left join scored on periods.comparison_id = scored.comparison_id and arrivals.user_key = scored.user_key and arrivals.moment = scored.moment
    where users.is_at_risk and arrivals.time_zero between periods.starts_at - 2 * periods.window_length and periods.outcomes_until - 1
    union all
    select
        comparison_id,
        user_key,
        moment,
        time_zero,
        0 as impressions,
        null as cost,
        unit_id,
        surprise,
        level
    from chances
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
    level,
    case
        {% for least in adlift._log_design().frequencies %}
            when earlier >= {{ least }} then {{ least }}
        {% endfor %}
        else 0
    end as frequency
from counted
