-- One row for each believed study with user scores, arm, outcome, ranking and twentieth of the target
-- group: what reaching only its best-ranked users would add.
{% set steps = 20 %}
{% set curve = 'comparison_id, measure, ranking' %}

with scored as (
    select
        terms.*,
        scores.fold,
        scores.tcvr,
        scores.cvr
    from {{ ref('adlift', 'adlift_int_scores') }} as scores
    inner join {{ ref('adlift', 'adlift_int_verdicts') }} as verdicts
        on scores.comparison_id = verdicts.comparison_id and scores.measure = verdicts.measure
    inner join {{ ref('adlift', 'adlift_int_terms') }} as terms
        on scores.comparison_id = terms.comparison_id and scores.measure = terms.measure and scores.unit_id = terms.unit_id
    where verdicts.verdict in ('pass', 'warn') and not verdicts.withholds_totals
),

totals as (
    {{ adlift._arm_sums('scored') }}
),

-- Each unit's part of the doubly robust increment, so that a curve ends at the study's own.
gains as (
    select
        scored.comparison_id,
        scored.measure,
        scored.unit_id,
        scored.cluster_id,
        scored.fold,
        scored.tcvr,
        scored.cvr,
        scored.target_weight,
        {% for arm, in_arm in adlift._arms().items() %}
            {{ '-' if not loop.first }} {{ adlift._robust_term(
                'scored.adjusted', in_arm, 'scored.' ~ arm ~ '_prediction',
                'scored.weight * totals.target_weight / totals.' ~ arm ~ '_weight', 'scored.target_weight',
            ) }}
        {% endfor %} as gain
    from scored
    inner join totals on scored.comparison_id = totals.comparison_id and scored.measure = totals.measure
),

-- Ranked within folds: across them, one user's outcome would move the others' scores and so their own rank.
ranked as (
    {% for ranking in ['tcvr', 'cvr'] %}
        {{ 'union all' if not loop.first }}
        select
            comparison_id,
            measure,
            '{{ ranking }}' as ranking,
            cluster_id,
            target_weight,
            gain,
            sum(target_weight) over (partition by comparison_id, measure, fold order by {{ ranking }} desc, unit_id rows unbounded preceding)
            / nullif(sum(target_weight) over (partition by comparison_id, measure, fold), 0) as share_ahead
        from gains
    {% endfor %}
),

user_steps as (
    select
        {{ curve }},
        cluster_id,
        -- The margin keeps rounding from moving a unit that lies exactly on an edge.
        greatest(1, cast(ceil({{ steps }} * coalesce(share_ahead, 1) - 1e-9) as integer)) as step,
        sum(target_weight) as reached,
        sum(gain) as gain
    from ranked
    group by {{ curve }}, cluster_id, step
),

-- A user of a log study has units in many steps, and their errors add up before they are squared.
user_runs as (
    select
        *,
        sum(gain) over (partition by {{ curve }}, cluster_id order by step rows unbounded preceding) as gain_so_far
    from user_steps
),

step_sums as (
    select
        {{ curve }},
        step,
        sum(reached) as reached,
        sum(gain) as gain,
        sum(power(gain_so_far, 2) - power(gain_so_far - gain, 2)) as added_variance
    from user_runs
    group by {{ curve }}, step
),

curves as (
    {% set so_far = 'over (partition by ' ~ curve ~ ' order by step rows unbounded preceding)' %}
    select
        {{ curve }},
        step,
        sum(reached) {{ so_far }} as users_reached,
        sum(gain) {{ so_far }} as incremental,
        sqrt(abs(sum(added_variance) {{ so_far }})) as incremental_se
    from step_sums
)

select
    comparisons.study,
    comparisons.arm,
    plans.outcome,
    curves.ranking,
    curves.step / {{ steps }}e0 as share_reached,
    curves.users_reached,
    curves.incremental,
    curves.incremental - {{ adlift._z_95() }} * curves.incremental_se as incremental_low,
    curves.incremental + {{ adlift._z_95() }} * curves.incremental_se as incremental_high,
    comparisons.run_id
from curves
inner join {{ ref('adlift', 'adlift_int_score_plans') }} as plans
    on curves.comparison_id = plans.comparison_id and curves.measure = plans.measure
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
    on curves.comparison_id = comparisons.comparison_id
