-- One row per comparison: its settings, and the instants that bound it.
--   starts_at .. ends_at   first exposures in the study's days
--   counted_until          those before it have a finished window
--   chances_until          chances up to here may fall in a counted window, and so are scored
{{ config(enabled=adlift._is_needed('log')) }}
{% set complete_through = adlift._complete_through() %}
{% set studies = [] %}
{% for study in adlift._studies('log') %}
    {% do studies.append(dict(study, comparison_id=study.arms[0].comparison_id, item=study.placement | sort | join(', '),
        has_eligibility=study.eligible is not none)) %}
{%- endfor %}

with studies as (
    {{ adlift._rows({
        'comparison_id': 'integer',
        'item': 'string',
        'has_eligibility': 'boolean',
        'start_day': 'date',
        'end_day': 'date',
        'last_days': 'integer',
        'window_days': 'bigint',
    }, studies) }}
),

log_ends as (
    select
        coalesce(
            min(case when log_name in ('activity', 'outcomes') then last_known_at end),
            min(case when log_name = 'audiences' then last_known_at end)
        ) as last_known_at
    from {{ ref('adlift', 'adlift_stg_log_coverage') }}
),

horizons as (
    select
        studies.*,
        settings.kind,
        settings.seed,
        settings.user_scores,
        coalesce(settings.study_spend, settings.arm_spend) as given_spend,
        studies.window_days * {{ adlift._duration(days=1) }} as window_length,
        {{ complete_through or 'log_ends.last_known_at' }} as complete_through
    from studies
    inner join {{ ref('adlift', 'adlift_stg_comparisons') }} as settings on studies.comparison_id = settings.comparison_id
    cross join log_ends
),

finished as (
    select
        *,
        {{ adlift._local_day('complete_through - window_length') }} as last_finished_day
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
            else least(ends_at, complete_through - window_length + 1)
        end as counted_until
    from bounds
)

select
    comparison_id,
    kind,
    item,
    seed,
    user_scores,
    has_eligibility,
    given_spend,
    window_days,
    window_length,
    complete_through,
    first_day,
    starts_at,
    ends_at,
    counted_until,
    case when last_finished_day between first_day and final_day then last_finished_day else final_day end as last_day,
    counted_until + window_length as chances_until
from counted
