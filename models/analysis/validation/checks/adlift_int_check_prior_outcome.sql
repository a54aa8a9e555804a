-- One row for each measure of a log study: the weighted groups' gap in the outcome itself, over one
-- window's length before time zero, as a share of the lift.
{{ config(enabled=adlift._is_needed('log'), materialized='ephemeral') }}
{% set signals, measures, priors = adlift._log_signals(), adlift._log_measures(), {} %}
{% for study in adlift._studies('log') %}
    {% set statistics = adlift._past_statistics(study, signals) | selectattr('horizon', 'eq', adlift._duration(days=study.window_days)) | list %}
    {% for measure in measures if measure.comparison_id == study.arms[0].comparison_id %}
        {% for past in statistics if past.of == 'outcome ' ~ measure.outcome and (past.figure == 'value') == (measure.metric == 'value') %}
            {% set prior = 'coalesce(histories.' ~ past.column ~ ', 0)' %}
            {% do priors.update({(measure.comparison_id, measure.measure): 'least(' ~ prior ~ ', 1)' if measure.metric == 'converters' else prior}) %}
        {% endfor %}
    {% endfor %}
{% endfor %}

with priors as (
    select
        units.comparison_id,
        measures.measure,
        units.cluster_id,
        units.is_exposed,
        units.weight,
        case
            when false then 0
            {% for (comparison_id, measure), prior in priors.items() %}
                when units.comparison_id = {{ comparison_id }} and measures.measure = {{ measure }} then {{ prior }}
            {% endfor %}
        end as prior_outcome
    from {{ ref('adlift', 'adlift_int_weighted_units') }} as units
    inner join {{ ref('adlift', 'adlift_int_log_sample') }} as chances
        on units.comparison_id = chances.comparison_id and units.unit_id = chances.unit_id
    left join {{ ref('adlift', 'adlift_int_log_histories') }} as histories -- noqa: ST11
        on chances.user_key = histories.user_key and chances.earliest = histories.moment
    inner join {{ ref('adlift', 'adlift_int_log_measures') }} as measures on units.comparison_id = measures.comparison_id
    where not measures.is_null_outcome
),

gaps as (
    {{ adlift.weighted_effect('priors', 'prior_outcome', 'is_exposed', 'weight', ['comparison_id', 'measure'], 'cluster_id') }}
),

shares as (
    select
        gaps.comparison_id,
        gaps.measure,
        measures.outcome,
        {{ adlift._measure_name('measures') }} as subject,
        gaps.difference as gap,
        -- A lift near zero is held against its own margin of error.
        abs(gaps.difference) / nullif(greatest(abs(lift.difference), {{ adlift._z_95() }} * lift.difference_se), 0) as share,
        gaps.p_value < 0.01 and abs(gaps.difference) > 0.02 * abs(lift.control_rate) as is_real
    from gaps
    inner join {{ ref('adlift', 'adlift_int_log_measures') }} as measures
        on gaps.comparison_id = measures.comparison_id and gaps.measure = measures.measure
    inner join {{ ref('adlift', 'adlift_int_estimates') }} as lift
        on gaps.comparison_id = lift.comparison_id and gaps.measure = lift.measure and lift.estimator = 'doubly_robust'
    where gaps.difference is not null
)

select
    comparison_id,
    measure,
    subject,
    {{ adlift._judged('prior_outcome', 'share', 'is_real', 'is_real') }},
    case
        when share is null then concat_ws('', 'There is no lift of "', outcome, '" to hold its past against.')
        else concat_ws(
            '',
            'Before any ad, the exposed already had ', case when gap > 0 then 'more' else 'less' end, ' "', outcome,
            '" than the weighted controls, by ', {{ adlift._percent_text('least(share, 1000)') }},
            ' of the measured lift; add what the campaign was targeted on to "features", or narrow the study with "eligible".'
        )
    end as message
from shares
