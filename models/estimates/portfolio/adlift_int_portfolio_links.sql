-- One row per conversion of a portfolio and cell that has impressions or chances in the window before it.
-- A cell is a placement, a frequency and an `age`: the least of the bin of days from the impression on.
-- Key: study_id, outcome, user_key, occurs_at, comparison_id, frequency, age.
{{ config(enabled=adlift._is_needed('log')) }}

with totals as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
    where design = 'total'
),

-- As in adlift_int_log_sample, spans as long as the window make the join one of equality.
conversions as (
    select
        conversions.*,
        totals.window_days,
        totals.window_length,
        floor((conversions.occurs_at - totals.starts_at) / totals.window_length) - spans.back as span
    from {{ ref('adlift', 'adlift_int_log_conversions') }} as conversions
    inner join totals on conversions.comparison_id = totals.comparison_id
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names
        on conversions.comparison_id = names.comparison_id and conversions.outcome = names.event_name and names.purpose = 'outcomes'
    cross join (values (0), (1)) as spans (back)
),

steps as (
    select
        steps.*,
        floor((steps.time_zero - totals.starts_at) / totals.window_length) as span
    from {{ ref('adlift', 'adlift_int_portfolio_steps') }} as steps
    inner join totals on steps.study_id = totals.study_id
)

select
    steps.study_id,
    conversions.outcome,
    conversions.user_key,
    conversions.occurs_at,
    steps.comparison_id,
    steps.frequency,
    case
        {% for days in adlift._log_design().ages %}
            when conversions.occurs_at - steps.time_zero >= {{ adlift._duration(days=days) }} and conversions.window_days >= 1.5 * {{ days }} then {{ days }}
        {% endfor %}
        else 0
    end as age,
    max(conversions.event_at) as event_at,
    cast(max(conversions.conversions) as double) as conversions,
    max(conversions.amount) as amount,
    {% for name, stage in {'earlier': -1, 'during': 0, 'later': 1}.items() %}
        cast(sum(case when steps.stage = {{ stage }} then steps.impressions else 0 end) as integer) as {{ name }},
    {% endfor %}
    sum(steps.surprise) as surprise,
    sum(greatest(steps.surprise, 0)) as served
from conversions
inner join steps on conversions.comparison_id = steps.study_id and conversions.user_key = steps.user_key and conversions.span = steps.span
where conversions.occurs_at - steps.time_zero between 0 and conversions.window_length - 1
group by 1, 2, 3, 4, 5, 6, 7 -- noqa: AM06
