-- One row for each randomized comparison and sign that its draw was not kept to.
-- Key: comparison_id, measure, check_name, subject.
{{ config(materialized='adlift_view') }}

with randomized as (
    select
        *,
        control_units + sum(exposed_units) over (partition by study, tested_id) as units
    from {{ ref('adlift', 'adlift_int_comparisons') }}
    where is_randomized and problem is null
),

shares as (
    select
        *,
        (control_units - units * holdout_share) / sqrt(units * holdout_share * (1 - holdout_share)) as z
    from randomized
),

-- Either test alone is too eager somewhere: see adlift_int_balance.
tests as (
    select
        comparison_id,
        concat_ws(' = ', feature, level) as feature,
        greatest(rank_p_after, {{ adlift._normal_p_value('rank_z_after') }}) as p_value
    from {{ ref('adlift', 'adlift_int_balance') }}
    where rank_p_after is not null
),

imbalances as (
    select
        comparison_id,
        least(1, count(*) * min(p_value)) as p_value,
        min_by(feature, p_value) as feature
    from tests
    group by comparison_id
),

served as (
    select
        events.comparison_id,
        max(events.converters) filter (where events.is_exposed) as reached,
        max(events.converters) filter (where not events.is_exposed) as held_out,
        max(events.converter_rate) filter (where not events.is_exposed) / nullif(max(events.converter_rate) filter (where events.is_exposed), 0) as ratio
    from {{ ref('adlift', 'adlift_int_events') }} as events
    inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
        on events.comparison_id = measures.comparison_id and events.measure = measures.measure
    where measures.metric = 'reached'
    group by events.comparison_id
)

select
    comparison_id,
    {{ adlift._measured('sample_ratio', adlift._normal_p_value('z'), share='1e0 * control_units / units') }}
from shares
union all
select
    randomized.comparison_id,
    {{ adlift._measured('randomization', 'imbalances.p_value', 'imbalances.feature') }}
from randomized
left join imbalances on randomized.comparison_id = imbalances.comparison_id
union all
select
    comparison_id,
    {{ adlift._measured('holdout_served', 'ratio', users='held_out') }}
from served
union all
select
    comparison_id,
    {{ adlift._measured('reached_users', 'reached') }}
from served
