-- As adlift_int_measurements, for the checks that need a portfolio's or an experiment's effects.
-- Key: comparison_id, measure, check_name, subject.
{{ config(materialized='adlift_view') }}

with measures as (
    select
        comparisons.*,
        measures.measure,
        measures.outcome,
        measures.metric,
        {{ adlift._measure_name('measures') }} as subject
    from {{ ref('adlift', 'adlift_int_measures') }} as measures
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on measures.comparison_id = comparisons.comparison_id
    where not measures.is_null_outcome and measures.problem is null
),

figures as (
    select * from {{ ref('adlift', 'adlift_int_portfolio_figures') }}
),

-- First exposures can be set against a holdout only where their windows hold nearly all that it saw.
gaps as (
    select
        measures.*,
        estimates.difference * measures.reach as observed,
        tests.difference * experiments.reach as tested,
        case
            when
                measures.kind not in ('table', 'portfolio')
                and (measures.metric = 'converters' or measures.impressions < 0.9 * experiments.impressions)
                then null
            else sqrt(abs(
                power(estimates.difference_se * measures.reach, 2) + tests.variance * power(experiments.reach, 2)
                - 2 * coalesce(figures.covariance, tests.shared * measures.reach * experiments.reach)
            ))
        end as gap_se
    from measures
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as experiments on measures.experiment_id = experiments.comparison_id
    left join {{ ref('adlift', 'adlift_int_experiments') }} as tests on experiments.comparison_id = tests.comparison_id and measures.measure = tests.measure
    left join {{ ref('adlift', 'adlift_int_effects') }} as estimates
        on measures.comparison_id = estimates.comparison_id and measures.measure = estimates.measure and estimates.estimator = 'doubly_robust'
    left join figures on measures.comparison_id = figures.comparison_id and measures.measure = figures.measure and figures.figure = 'holdout'
),

agreements as (
    select
        *,
        (observed - tested) / nullif(gap_se, 0) as z
    from gaps
),

fadings as (
    select
        comparison_id,
        measure,
        max(bin_from) as last_from,
        max_by(log_amplifier, bin_from) as last_effect,
        max_by(log_amplifier_variance, bin_from) as last_variance,
        max(abs(log_amplifier)) as largest
    from figures
    where figure = 'days_since'
    group by comparison_id, measure
),

placements as (
    select
        measures.study_id,
        measures.measure,
        sum(case when figures.figure is null then measures.impressions else 0 end) / nullif(1e0 * sum(measures.impressions), 0) as share,
        array_agg(measures.arm) filter (where figures.figure is null and measures.impressions > 0) as names
    from measures
    left join figures on measures.comparison_id = figures.comparison_id and measures.measure = figures.measure and figures.figure = 'part'
    where measures.design = 'impressions'
    group by measures.study_id, measures.measure
)

-- One holdout for a whole portfolio cannot say which placement misleads, so it judges them all.
select
    measures.comparison_id,
    {{ adlift._measured(
        'holdout_agrees', adlift._normal_p_value('agreements.z'), 'measures.subject', 'measures.measure',
        observed='agreements.observed', tested='agreements.tested', is_own='measures.comparison_id = agreements.comparison_id',
    ) }}
from agreements
inner join measures
    on
        agreements.study = measures.study and agreements.measure = measures.measure
        and (
            agreements.comparison_id = measures.comparison_id
            or (agreements.design = 'total' and measures.design = 'impressions' and measures.experiment_id is null)
        )
union all
select
    measures.comparison_id,
    {{ adlift._measured(
        'fading', 'case when fadings.last_from > 0 then abs(fadings.last_effect) / nullif(fadings.largest, 0) end', 'measures.subject', 'measures.measure',
        adlift._only_if('power(fadings.last_effect / 2.576, 2) > fadings.last_variance'), last_from='fadings.last_from', effect='fadings.last_effect',
    ) }}
from fadings
inner join measures on fadings.comparison_id = measures.comparison_id and fadings.measure = measures.measure
union all
select
    measures.comparison_id,
    {{ adlift._measured('stability', 'sqrt(figures.log_amplifier_variance)', 'measures.subject', 'measures.measure') }}
from figures
inner join measures on figures.comparison_id = measures.comparison_id and figures.measure = measures.measure
where figures.figure = 'stability'
union all
select
    measures.comparison_id,
    {{ adlift._measured('placements_left_out', 'placements.share', 'measures.subject', 'measures.measure', names='placements.names') }}
from placements
inner join measures on placements.study_id = measures.comparison_id and placements.measure = measures.measure
