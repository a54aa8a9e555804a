-- One row for each comparison and null outcome, or one in all where none is given: how far an
-- outcome moved that the ad cannot cause.
-- Key: comparison_id, measure, check_name, subject.
-- noqa: disable=RF02
{{ config(materialized='adlift_view') }}
{% set events = ref('adlift', 'adlift_int_events') %}

with estimated as (
    select
        measures.comparison_id,
        measures.outcome,
        estimates.amplifier,
        estimates.difference,
        estimates.log_amplifier_se,
        estimates.difference_se,
        greatest(abs(estimates.exposed_rate), abs(estimates.control_rate)) as larger_rate,
        count(*) over (partition by measures.comparison_id) as null_outcomes,
        least(exposed.converters, control.converters) >= 5 as has_events,
        -- An arm with next to no events is evidence too, if the other arm's rate would give it many.
        case
            when exposed.converters < control.converters then control.converter_rate * estimates.exposed_effective_size
            else exposed.converter_rate * estimates.control_effective_size
        end >= 25 as expects_events,
        exposed.has_negatives or control.has_negatives or estimates.log_amplifier_se is null as has_no_ratio
    from {{ ref('adlift', 'adlift_int_main_measures') }} as measures
    left join {{ ref('adlift', 'adlift_int_estimates') }} as estimates
        on measures.comparison_id = estimates.comparison_id and measures.measure = estimates.measure and estimates.estimator = 'doubly_robust'
    left join {{ events }} as exposed
        on measures.comparison_id = exposed.comparison_id and measures.measure = exposed.measure and exposed.is_exposed
    left join {{ events }} as control
        on measures.comparison_id = control.comparison_id and measures.measure = control.measure and not control.is_exposed
    where measures.is_null_outcome
),

moves as (
    select
        estimated.*,
        case
            when has_events and not has_no_ratio then abs(amplifier - 1)
            when has_events or expects_events then abs(difference) / nullif(larger_rate, 0)
        end as move,
        {% for status in ['warn', 'fail'] %}
            {% set allowed = 'limits.' ~ status %}
            -- Standard errors by which the move exceeds what is allowed.
            greatest(0, case
                when has_events and not has_no_ratio then (abs(ln(amplifier)) - ln(1 + {{ allowed }})) / greatest(log_amplifier_se, 1e-9)
                else (abs(difference) / nullif(larger_rate, 0) - {{ allowed }}) / greatest(difference_se / nullif(larger_rate, 0), 1e-9)
            end) as {{ status }}_z{{ ',' if not loop.last }}
        {% endfor %}
    from estimated
    inner join {{ ref('adlift', 'adlift_stg_thresholds') }} as limits on limits.check_name = 'null_outcome'
),

weighed as (
    select
        *,
        case
            when {{ adlift._normal_p_value('fail_z') }} < 0.01 / null_outcomes then 'fail'
            when {{ adlift._normal_p_value('warn_z') }} < 0.05 / null_outcomes then 'warn'
        end as gravest
    from moves
)

select
    comparisons.comparison_id,
    {{ adlift._measured('null_outcome', 'weighed.move', 'weighed.outcome', gravest="coalesce(weighed.gravest, 'pass')", difference='weighed.difference') }}
from {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
left join weighed on comparisons.comparison_id = weighed.comparison_id
where comparisons.problem is null
