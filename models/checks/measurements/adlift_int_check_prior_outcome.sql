-- One row for each measure of a log study: the weighted groups' gap in the outcome itself, over one
-- window's length before time zero, as a share of the lift.
-- Key: comparison_id, measure, check_name, subject.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}

with shares as (
    select
        gaps.comparison_id,
        gaps.measure,
        measures.outcome,
        {{ adlift._measure_name('measures') }} as subject,
        gaps.difference as gap,
        -- A lift near zero is held against its own margin of error.
        abs(gaps.difference) / nullif(greatest(abs(lift.difference), {{ adlift._z_95() }} * lift.difference_se), 0) as share,
        -- A portfolio makes many such tests, each on a lift that is small beside its weights' own noise.
        gaps.p_value < case when periods.design = 'impressions' then 0.001 / periods.placements else 0.01 end
        and abs(gaps.difference) > 0.02 * abs(lift.control_rate) as is_real,
        -- Its outcome model, which sees this very past on many chances, takes out a gap that is not large.
        periods.design = 'impressions' and abs(gaps.difference) < 0.15 * abs(lift.control_rate) as is_slight
    from {{ ref('adlift', 'adlift_int_priors') }} as gaps
    inner join {{ ref('adlift', 'adlift_int_log_measures') }} as measures
        on gaps.comparison_id = measures.comparison_id and gaps.measure = measures.measure
    inner join {{ ref('adlift', 'adlift_int_estimates') }} as lift
        on gaps.comparison_id = lift.comparison_id and gaps.measure = lift.measure and lift.estimator = 'doubly_robust'
    inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on gaps.comparison_id = periods.comparison_id
    where gaps.difference is not null
)

select
    comparison_id,
    {{ adlift._measured(
        'prior_outcome', 'share', 'subject', 'measure', "case when is_real is not true then 'pass' when is_slight then 'warn' else 'fail' end",
        outcome='outcome', gap='gap',
    ) }}
from shares
