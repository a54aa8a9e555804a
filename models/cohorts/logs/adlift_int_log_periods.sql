-- One row per comparison: its settings, and the instants that bound it.
--   starts_at .. ends_at   exposures in the study's days
--   counted_until          those before it have a finished window
--   outcomes_until         the last window closes. An experiment has one window, from the start to here
--   served_until           a portfolio or an experiment answers for the impressions up to here. With a
--                          holdout, that is all which the holdout went without
--   chances_until          chances up to here are scored. Later first exposures cut a control's window short
-- Key: comparison_id.
{{ config(enabled=adlift._is_needed('log')) }}

with studies as (
    select * from {{ ref('adlift', 'adlift_stg_comparisons') }}
    where kind <> 'table'
),

-- A log ends with its last full day. Impressions may also just stop, so they end only if they break off
-- while running daily, and not within a day of the study's last.
series as (
    select
        studies.comparison_id,
        coverage.*
    from studies
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names on studies.comparison_id = names.comparison_id
    inner join {{ ref('adlift', 'adlift_stg_log_coverage') }} as coverage
        on coverage.log_name = 'activity' or (names.log_name = coverage.log_name and names.event_name = coalesce(coverage.event_name, names.event_name))
    where coverage.log_name <> 'impressions'
),

others_end as (
    select
        comparison_id,
        min(last_full_day) as last_full_day
    from series
    group by comparison_id
),

-- A longer decline is a campaign that winds down, not a log that is still filling.
impressions_end as (
    select
        last_day,
        case when {{ adlift._days_between('last_full_day', 'last_day') }} <= {{ adlift._log_design().filling_days }} then last_full_day else last_day end
            as last_full_day
    from {{ ref('adlift', 'adlift_stg_log_coverage') }}
    where log_name = 'impressions' and runs_to_its_end
),

ends as (
    select
        comparison_id,
        log_name,
        last_known_at
    from series
    union all
    select
        studies.comparison_id,
        'impressions' as log_name,
        {{ adlift._end_of_day('impressions_end.last_full_day') }} - 1 as last_known_at
    from studies
    inner join others_end on studies.comparison_id = others_end.comparison_id
    inner join impressions_end on others_end.last_full_day > impressions_end.last_full_day
    where coalesce(abs({{ adlift._days_between('studies.end_day', 'impressions_end.last_day') }}) > 1, true)
),

log_ends as (
    select
        comparison_id,
        min(last_known_at) as last_known_at,
        min_by(log_name, concat_ws('', last_known_at, log_name)) as log_name
    from ends
    group by comparison_id
),

horizons as (
    select
        {% for column in [
            'comparison_id', 'study_id', 'design', 'holdout_slot', 'kind', 'seed', 'user_scores', 'has_eligibility',
            'start_day', 'end_day', 'last_days', 'window_days',
        ] %}
            studies.{{ column }},
        {% endfor %}
        studies.placements as item,
        coalesce(studies.study_spend, studies.arm_spend) as given_spend,
        studies.window_days * {{ adlift._duration(days=1) }} as effect_length,
        coalesce(studies.complete_through, log_ends.last_known_at) as complete_through,
        case when studies.complete_through is null then log_ends.log_name end as first_log_to_end
    from studies
    left join log_ends on studies.comparison_id = log_ends.comparison_id
),

finished as (
    select
        *,
        {{ adlift._local_day('complete_through - effect_length') }} as last_finished_day
    from horizons
),

days as (
    select
        *,
        coalesce(start_day, {{ adlift._add_days('last_finished_day', '1 - last_days') }}) as first_day,
        coalesce(end_day, last_finished_day) as final_day
    from finished
),

bounds as (
    select
        *,
        {{ adlift._local_instant('first_day') }} as starts_at,
        {{ adlift._end_of_day('final_day') }} as ends_at
    from days
),

counted as (
    select
        *,
        case
            when complete_through is null then starts_at
            else least(ends_at, complete_through - effect_length + 1)
        end as counted_until
    from bounds
)

select
    comparison_id,
    study_id,
    design,
    holdout_slot,
    kind,
    item,
    seed,
    user_scores,
    has_eligibility,
    given_spend,
    window_days,
    case when design = 'experiment' then greatest(counted_until - starts_at, 0) else 0 end + effect_length as window_length,
    complete_through,
    first_log_to_end,
    first_day,
    starts_at,
    ends_at,
    counted_until,
    case when last_finished_day between first_day and final_day then last_finished_day else final_day end as last_day,
    counted_until + effect_length as outcomes_until,
    counted_until + case when holdout_slot is null or design = 'exposure' then 0 else effect_length end as served_until,
    counted_until + case when design = 'impressions' then 0 else effect_length end as chances_until,
    count(case when design = 'impressions' then 1 end) over (partition by study_id) as placements
from counted
