-- One row for each measure of a log study: the weighted groups' outcome over one window's length
-- before time zero.
-- Key: comparison_id, measure.
{{ config(enabled=adlift._is_needed('log')) }}

with priors as (
    select
        units.comparison_id,
        measures.measure,
        units.cluster_id,
        units.is_exposed,
        units.weight,
        case
            when false then 0
            {{ adlift._planned('priors', 'adlift_int_log_plans', '') }}
        end as prior_outcome
    from {{ ref('adlift', 'adlift_int_weighted_units') }} as units
    inner join {{ ref('adlift', 'adlift_int_log_sample') }} as chances
        on units.comparison_id = chances.comparison_id and units.unit_id = chances.unit_id
    left join {{ ref('adlift', 'adlift_int_log_histories') }} as histories -- noqa: ST11
        on chances.user_key = histories.user_key and chances.earliest = histories.moment
    inner join {{ ref('adlift', 'adlift_int_log_measures') }} as measures on units.comparison_id = measures.comparison_id
    where not measures.is_null_outcome and chances.design <> 'experiment'
)

{{ adlift.weighted_effect('priors', 'prior_outcome', 'is_exposed', 'weight', ['comparison_id', 'measure'], 'cluster_id') }}
