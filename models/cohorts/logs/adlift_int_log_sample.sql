-- One row per sampled chance. It is drawn, or has a conversion in its window, or stands for its user.
-- Among first exposures, so is every control chance that a conversion may follow,
-- since reweighting that conversion needs them all.
-- Key: comparison_id, unit_id.
{{ config(enabled=adlift._is_needed('log')) }}
{% set unit_id = adlift._hash([
    'comparisons.seed', 'chances.user_key', 'coalesce(chances.trigger_at, chances.moment)', 'chances.source_key', 'chances.time_zero - chances.moment',
]) %}

with comparisons as (
    select
        periods.*,
        cohorts.exposed_draw_rate,
        cohorts.control_draw_rate
    from {{ ref('adlift', 'adlift_int_log_periods') }} as periods
    inner join {{ ref('adlift', 'adlift_int_log_cohorts') }} as cohorts on periods.comparison_id = cohorts.comparison_id
    where cohorts.problem is null
),

-- Time is cut into spans as long as the window. A window holds a conversion if the last one of its
-- own span is late enough, or the first one of the next span is early enough: an equality join.
conversions as (
    select
        conversions.comparison_id,
        conversions.user_key,
        conversions.occurs_at,
        conversions.known_at,
        floor((conversions.known_at - comparisons.starts_at) / comparisons.window_length) as known_span,
        floor((conversions.occurs_at - comparisons.starts_at) / comparisons.window_length) as span
    from {{ ref('adlift', 'adlift_int_log_conversions') }} as conversions
    inner join comparisons on conversions.comparison_id = comparisons.comparison_id
),

spans as (
    select
        comparison_id,
        user_key,
        span,
        max(in_this_span) as last_in_span,
        min(in_next_span) as first_in_next_span,
        max(known_in_span) as last_known_in_span
    from (
        select
            comparison_id,
            user_key,
            span,
            occurs_at as in_this_span,
            null as in_next_span,
            null as known_in_span
        from conversions
        union all
        select
            comparison_id,
            user_key,
            span - 1 as span,
            null as in_this_span,
            occurs_at as in_next_span,
            null as known_in_span
        from conversions
        union all
        select
            comparison_id,
            user_key,
            known_span as span,
            null as in_this_span,
            null as in_next_span,
            known_at as known_in_span
        from conversions
    ) as both_spans
    group by comparison_id, user_key, span
),

chances as (
    select
        chances.*,
        chances.time_zero + comparisons.window_length as closes_at,
        floor((chances.time_zero - comparisons.starts_at) / comparisons.window_length) as span,
        case when chances.is_exposed then comparisons.exposed_draw_rate else comparisons.control_draw_rate end
            as draw_rate,
        comparisons.design,
        {{ unit_id }} as unit_id
    from {{ ref('adlift', 'adlift_int_log_chances') }} as chances
    inner join comparisons on chances.comparison_id = comparisons.comparison_id
),

representatives as (
    select
        chances.comparison_id,
        chances.user_key,
        min({{ unit_id }}) as unit_id
    from {{ ref('adlift', 'adlift_int_log_members') }} as members
    inner join comparisons on members.comparison_id = comparisons.comparison_id and comparisons.user_scores
    inner join {{ ref('adlift', 'adlift_int_log_chances') }} as chances
        on members.comparison_id = chances.comparison_id and members.user_key = chances.user_key and members.last_chance_at = chances.time_zero
    group by chances.comparison_id, chances.user_key
),

flagged as (
    select
        chances.*,
        {{ adlift._uniform('chances.unit_id', 'draw') }} as draw,
        coalesce(spans.last_in_span >= chances.time_zero or spans.first_in_next_span < chances.closes_at, false)
            as has_conversion,
        coalesce(spans.last_known_in_span >= chances.earliest or spans.first_in_next_span < chances.closes_at, false)
            and not chances.is_exposed and chances.design = 'exposure' as may_precede_conversion,
        representatives.user_key is not null as stands_for_user
    from chances
    left join spans
        on
            chances.comparison_id = spans.comparison_id
            and chances.user_key = spans.user_key
            and chances.span = spans.span
    left join representatives
        on
            chances.comparison_id = representatives.comparison_id
            and chances.user_key = representatives.user_key
            and chances.unit_id = representatives.unit_id
)

select
    comparison_id,
    unit_id,
    user_key,
    earliest,
    moment,
    time_zero,
    closes_at,
    source_key,
    trigger_at,
    occasion,
    category,
    design,
    is_exposed,
    draw,
    stands_for_user,
    has_conversion,
    may_precede_conversion,
    is_counted and (draw < draw_rate or has_conversion) as is_counted,
    draw < draw_rate as is_drawn
from flagged
where draw < draw_rate or stands_for_user or (has_conversion and is_counted) or may_precede_conversion
