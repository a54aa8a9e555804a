-- One row per comparison and sampled chance, in the shape that every sort of study shares.
-- The planned arrays read from joins that nothing else here mentions.
-- Key: comparison_id, unit_id.
-- noqa: disable=ST11
{{ config(enabled=adlift._is_needed('log')) }}

with chances as (
    select
        *,
        extract(hour from {{ adlift._wall_time('time_zero') }}) as hour_of_day
    from {{ ref('adlift', 'adlift_int_log_sample') }}
),

responses as (
    select
        comparison_id,
        {{ adlift._planned('responses', 'adlift_int_log_plans', '') }}
        unit_id
    from {{ ref('adlift', 'adlift_int_log_responses') }}
    group by comparison_id, unit_id
),

clickers as (
    select
        *,
        true as is_exposed
    from {{ ref('adlift', 'adlift_int_log_reach') }}
    where first_click_at is not null
),

scored_ids as (
    select
        user_key,
        user_id,
        true as stands_for_user
    from {{ ref('adlift', 'adlift_stg_log_ids') }}
    where (select bool_or(periods.user_scores) from {{ ref('adlift', 'adlift_int_log_periods') }} as periods)
)

select
    chances.comparison_id,
    chances.unit_id,
    {{ adlift._cluster_id('periods', 'chances') }} as cluster_id,
    chances.draw,
    chances.is_exposed,
    chances.is_counted,
    responses.unit_id is not null as is_converter,
    false as is_new,
    scored_ids.user_id,
    periods.item,
    {{ adlift._planned('arrays', 'adlift_int_log_plans', '') }}
    cast(null as double) as supplied_propensity
from chances
inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on chances.comparison_id = periods.comparison_id
left join {{ ref('adlift', 'adlift_int_log_histories') }} as histories
    on chances.user_key = histories.user_key and chances.moment = histories.moment
left join {{ ref('adlift', 'adlift_int_log_histories') }} as outcome_histories
    on chances.user_key = outcome_histories.user_key and chances.earliest = outcome_histories.moment
left join {{ ref('adlift', 'adlift_int_log_rivals') }} as rivals
    on chances.comparison_id = rivals.comparison_id and chances.unit_id = rivals.unit_id
left join responses on chances.comparison_id = responses.comparison_id and chances.unit_id = responses.unit_id
left join {{ ref('adlift', 'adlift_stg_log_attributes') }} as attributes
    on periods.study_id = attributes.study_id and chances.user_key = attributes.user_key
left join clickers
    on chances.comparison_id = clickers.comparison_id and chances.user_key = clickers.user_key and chances.is_exposed = clickers.is_exposed
left join scored_ids on chances.user_key = scored_ids.user_key and chances.stands_for_user = scored_ids.stands_for_user
-- Mixed, every fit would read the features of all comparisons, and every batch would be scored in scraps.
{{ adlift._stored_in_order(['chances.comparison_id', 'chances.draw']) }}
