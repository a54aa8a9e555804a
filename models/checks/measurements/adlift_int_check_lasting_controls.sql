-- One row for each comparison of a log study: the controls who stay unexposed to their window's end.
-- They stand in for all the others, so each fifth of the weight, by propensity, needs some of its own.
-- Key: comparison_id.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}

with controls as (
    select
        units.comparison_id,
        units.cluster_id,
        units.weight,
        {{ adlift._propensity_cell('units.propensity') }} as cell,
        coalesce(users.exposed_at >= chances.closes_at, true) as lasts
    from {{ ref('adlift', 'adlift_int_weighted_units') }} as units
    inner join {{ ref('adlift', 'adlift_int_log_sample') }} as chances
        on units.comparison_id = chances.comparison_id and units.unit_id = chances.unit_id
    inner join {{ ref('adlift', 'adlift_int_log_users') }} as users
        on chances.comparison_id = users.comparison_id and chances.user_key = users.user_key
    where chances.design = 'exposure' and not units.is_exposed and units.weight > 0
),

cell_weights as (
    select
        comparison_id,
        cell,
        sum(weight) as weight
    from controls
    group by comparison_id, cell
),

cells as (
    select
        comparison_id,
        cell,
        floor(5 * {{ adlift._share_below('weight', ['comparison_id'], 'cell') }}) as fifth
    from cell_weights
),

fifths as (
    select
        controls.comparison_id,
        count(distinct case when controls.lasts then controls.cluster_id end) as users,
        sum(case when controls.lasts then controls.weight else 0 end) / sum(controls.weight) as share
    from controls
    inner join cells on controls.comparison_id = cells.comparison_id and controls.cell = cells.cell
    group by controls.comparison_id, cells.fifth
),

-- Where many last, few users are only a small study, which other checks judge.
fewest as (
    select
        comparison_id,
        coalesce(min(users) filter (where share < 0.25), min(users)) as users,
        min(share) < 0.25 as is_thinned
    from fifths
    group by comparison_id
)

select
    comparison_id,
    {{ adlift._measured('lasting_controls', 'users', gravest=adlift._only_if('is_thinned')) }}
from fewest
