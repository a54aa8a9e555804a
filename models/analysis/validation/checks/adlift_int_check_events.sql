-- One row for each comparison, measure and check of its events: whether there are enough, whether a
-- few users hold them, and whether the rates that they give are possible.
{{ config(materialized='ephemeral') }}

with counted as (
    select
        comparison_id,
        measure,
        min(converters) as fewest,
        max(converters) filter (where is_exposed) as exposed_converters,
        max(converters) filter (where not is_exposed) as control_converters,
        bool_or(has_negatives) as has_negatives,
        max(outsized_share) as outsized_share,
        max_by(outsized_users, outsized_share) as outsized_users,
        max_by(is_exposed, outsized_share) as are_exposed_outsized
    from {{ ref('adlift', 'adlift_int_events') }}
    group by comparison_id, measure
),

named as (
    select
        counted.*,
        measures.outcome,
        measures.metric,
        {{ adlift._measure_name('measures') }} as subject,
        {{ adlift._impossible_part('estimates', 'measures.metric', 'counted.has_negatives') }} as impossible_part
    from counted
    inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
        on counted.comparison_id = measures.comparison_id and counted.measure = measures.measure
    inner join {{ ref('adlift', 'adlift_int_estimates') }} as estimates
        on counted.comparison_id = estimates.comparison_id and counted.measure = estimates.measure and estimates.estimator = 'doubly_robust'
    where not measures.is_null_outcome
)

select
    comparison_id,
    measure,
    subject,
    {{ adlift._judged('events', 'fewest') }},
    concat_ws(
        '',
        'Too few events: "', outcome, '" has ', {{ adlift._count_text('exposed_converters') }},
        ' converters among the exposed and ',
        case
            when control_converters = 0
                then 'none among the controls, so there is no amplifier; check that it is recorded for users who saw no ad, or'
            else concat_ws('', {{ adlift._count_text('control_converters') }}, ' among the controls;')
        end,
        ' measure a commoner outcome, more users or a longer period.'
    ) as message
from named

union all

select
    comparison_id,
    measure,
    subject,
    {{ adlift._judged('concentration', 'outsized_share') }},
    concat_ws(
        '',
        case when outsized_users = 1 then 'One user holds ' else concat_ws('', 'Just ', outsized_users, ' users hold ') end,
        {{ adlift._percent_text('outsized_share') }}, ' of "', outcome, '" among the ',
        case when are_exposed_outsized then 'exposed' else 'weighted controls' end, ', so the figure hangs on them; ',
        case when metric <> 'converters' then 'cap the outcome or correct its largest values in "columns", or ' end,
        'leave out bots, resellers and users whom the ad cannot reach with "eligible".'
    ) as message
from named

union all

select
    comparison_id,
    measure,
    subject,
    {{ adlift._judged('possible_rate', 'impossible_part') }},
    concat_ws(
        '',
        'An adjusted rate of "', outcome, '" lies outside its possible range, as can happen where nearly everyone or no one converts; ',
        'measure it as a count or an amount, or over another span of time.'
    ) as message
from named
