-- One row for each study, arm, outcome, metric, share held out and length of the test.
-- An increment d is found with 80% power where d = z * sqrt(noise / (s * (1 - s)) + dispersion * d / (1 - s)).
{% set z = '2.8015852181129683e0' %}

with plans as (
    select
        noise.*,
        shares.holdout_share,
        headlines.spend / case when measures.is_money then comparisons.margin end as breakeven,
        headlines.difference * headlines.reach as incremental,
        coalesce(headlines.control_rate * shown.reach, noise.observed) * noise.scale as baseline,
        {{ z }} * {{ z }} * noise.dispersion / (2 * (1 - shares.holdout_share)) as half_extra,
        comparisons.study,
        comparisons.arm,
        comparisons.run_id,
        measures.outcome,
        measures.metric
    from {{ ref('adlift', 'adlift_int_test_noise') }} as noise
    inner join {{ ref('adlift', 'adlift_int_headlines') }} as headlines on noise.comparison_id = headlines.comparison_id and noise.measure = headlines.measure
    inner join {{ ref('adlift', 'adlift_int_measures') }} as measures on noise.comparison_id = measures.comparison_id and noise.measure = measures.measure
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on noise.comparison_id = comparisons.comparison_id
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as shown on headlines.shown_id = shown.comparison_id
    cross join (values (0.05e0), (0.1e0), (0.2e0), (0.5e0)) as shares (holdout_share)
    where noise.noise > 0
),

solved as (
    select
        *,
        half_extra + sqrt(half_extra * half_extra + {{ z }} * {{ z }} * noise / (holdout_share * (1 - holdout_share))) as detectable_incremental
    from plans
)

select
    study,
    arm,
    outcome,
    metric,
    holdout_share,
    test_days,
    case when baseline > 0 then detectable_incremental / baseline end as detectable_lift,
    detectable_incremental,
    incremental * scale * holdout_share as forgone,
    detectable_incremental <= abs(incremental - coalesce(breakeven, 0)) * scale as would_settle,
    run_id
from solved
