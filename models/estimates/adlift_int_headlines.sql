-- One row for each row of adlift_lift: which comparison answers for it, what it served and spent, and
-- its effect where that can be believed. A holdout answers for the comparison that it tests. The whole of a
-- portfolio holds only the placements that could be measured.
-- Key: comparison_id, measure.
{% set comparisons, effects = ref('adlift', 'adlift_int_comparisons'), ref('adlift', 'adlift_int_effects') %}
{% set z = adlift._z_95() %}

-- A null outcome matters if it rules out a bias of half the lift, or of 5%.
with nulls as (
    select
        estimates.comparison_id,
        min(abs(ln(estimates.amplifier)) + {{ z }} * estimates.log_amplifier_se) as largest_bias
    from {{ ref('adlift', 'adlift_int_estimates') }} as estimates
    inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
        on estimates.comparison_id = measures.comparison_id and estimates.measure = measures.measure
    where
        measures.is_null_outcome and estimates.estimator = 'doubly_robust' and estimates.log_amplifier_se is not null
        and estimates.comparison_id not in (
            select checks.comparison_id from {{ ref('adlift', 'adlift_int_checks') }} as checks
            where checks.check_name = 'null_outcome' and checks.status in ('warn', 'fail')
        )
    group by estimates.comparison_id
),

answers as (
    select
        own.comparison_id,
        own.study_id,
        own.design,
        measures.measure,
        shown.comparison_id as shown_id,
        shown.impressions,
        {{ 'touches.last_touch' if adlift._is_needed('log') else 'cast(null as double)' }} as last_touch, -- noqa: AL09
        case when not verdicts.withholds_money then shown.spend end as spend,
        verdicts.verdict,
        verdicts.reason,
        -- Only the effect on the treated says what the campaign, as it ran, added.
        case when own.estimand = 'treated' and not verdicts.withholds_totals then shown.reach end as reach,
        case
            when shown.is_randomized then 2
            when nulls.largest_bias <= greatest(0.05, abs(ln(nullif(greatest(per_unit.amplifier, 0), 0))) / 2) then 1
            else 0
        end as strength
    from {{ ref('adlift', 'adlift_int_measures') }} as measures
    inner join {{ comparisons }} as own on measures.comparison_id = own.comparison_id
    inner join {{ comparisons }} as shown on coalesce(own.experiment_id, own.comparison_id) = shown.comparison_id
    inner join {{ ref('adlift', 'adlift_int_verdicts') }} as verdicts on shown.comparison_id = verdicts.comparison_id and measures.measure = verdicts.measure
    left join nulls on own.comparison_id = nulls.comparison_id
    left join {{ ref('adlift', 'adlift_int_estimates') }} as per_unit
        on own.comparison_id = per_unit.comparison_id and measures.measure = per_unit.measure and per_unit.estimator = 'doubly_robust'
    {% if adlift._is_needed('log') %}
        left join {{ ref('adlift', 'adlift_int_last_touches') }} as touches
            on shown.comparison_id = touches.comparison_id and measures.measure = touches.measure
    {% endif %}
    where not measures.is_null_outcome and own.design <> 'experiment'
),

parts as (
    select
        answers.study_id,
        answers.measure,
        cast(sum(answers.impressions) as bigint) as impressions,
        sum(answers.last_touch) as last_touch,
        case when count(answers.spend) = count(*) then sum(answers.spend) end as spend,
        min(answers.strength) as strength
    from answers
    inner join {{ ref('adlift', 'adlift_int_portfolio_figures') }} as figures
        on answers.comparison_id = figures.comparison_id and answers.measure = figures.measure and figures.figure = 'part'
    group by answers.study_id, answers.measure
)

select
    answers.comparison_id,
    answers.measure,
    answers.shown_id,
    answers.verdict,
    answers.reason,
    answers.reach,
    {% for column in ['impressions', 'last_touch', 'spend'] %}
        case when parts.study_id is null then answers.{{ column }} else parts.{{ column }} end as {{ column }},
    {% endfor %}
    case coalesce(parts.strength, answers.strength) when 2 then 'randomized' when 1 then 'tested' else 'untested' end as evidence,
    {% for column in [
        'exposed_rate', 'control_rate', 'amplifier', 'amplifier_low', 'amplifier_high', 'difference', 'difference_se', 'difference_low',
        'difference_high', 'p_value',
    ] %}
        effects.{{ column }}{{ ',' if not loop.last }}
    {% endfor %}
from answers
left join parts on answers.shown_id = parts.study_id and answers.measure = parts.measure and answers.verdict in ('pass', 'warn')
left join {{ effects }} as effects
    on
        answers.shown_id = effects.comparison_id and answers.measure = effects.measure
        and effects.estimator in ('doubly_robust', 'holdout') and answers.verdict in ('pass', 'warn')
