-- One row per measure of a log study and possible defect of its conversions.
-- Key: comparison_id, measure, check_name, subject.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}

with measures as (
    select * from {{ ref('adlift', 'adlift_int_log_measures') }}
),

amounts as (
    select
        comparison_id,
        outcome,
        1e0 * sum(conversions) as conversions,
        sum(conversions - conversions_with_amount) as without_amount
    from {{ ref('adlift', 'adlift_int_log_conversions') }}
    group by comparison_id, outcome
),

outcome_users as (
    select distinct
        event_name,
        user_key
    from {{ ref('adlift', 'adlift_stg_log_events') }}
    where log_name = 'outcomes'
),

converters as (
    select
        converters.event_name as outcome,
        count(*) as users,
        avg(case when ids.impressions_rows > 0 then 1 else 0 end) as share_with_ads
    from outcome_users as converters
    inner join {{ ref('adlift', 'adlift_stg_log_ids') }} as ids on converters.user_key = ids.user_key
    group by converters.event_name
),

-- Converters are the busier users, so everyone counts by their activity.
everyone as (
    select
        users.comparison_id,
        sum(case when ids.impressions_rows > 0 then greatest(ids.activity_rows, 1e0) else 0 end) / sum(greatest(ids.activity_rows, 1e0)) as share_with_ads
    from {{ ref('adlift', 'adlift_int_log_users') }} as users
    inner join {{ ref('adlift', 'adlift_stg_log_ids') }} as ids on users.user_key = ids.user_key
    where coalesce(users.step <> {{ adlift._log_steps().not_eligible }}, true)
    group by users.comparison_id
),

-- An id that begins with its conversion is a new user's, or one that was given at a login.
first_conversions as (
    select
        conversions.comparison_id,
        conversions.outcome,
        min(conversions.occurs_at) - max(users.known_at) < {{ adlift._log_design().checkout }} and max(ids.users_rows) = 0 as is_new
    from {{ ref('adlift', 'adlift_int_log_conversions') }} as conversions
    inner join {{ ref('adlift', 'adlift_int_log_users') }} as users
        on conversions.comparison_id = users.comparison_id and conversions.user_key = users.user_key
    inner join {{ ref('adlift', 'adlift_stg_log_ids') }} as ids on conversions.user_key = ids.user_key
    group by conversions.comparison_id, conversions.outcome, conversions.user_key
),

newcomers as (
    select
        comparison_id,
        outcome,
        count(*) filter (where is_new) as users,
        count(*) filter (where is_new) / (1e0 * count(*)) as share
    from first_conversions
    -- Only a log of other activity could have seen them earlier.
    where comparison_id in (
        select inputs.comparison_id from {{ ref('adlift', 'adlift_stg_log_inputs') }} as inputs
        where inputs.log_name = 'outcomes' and inputs.has_other_activity
    )
    group by comparison_id, outcome
)

select
    measures.comparison_id,
    {{ adlift._measured(
        'missing_values', 'amounts.without_amount / amounts.conversions', 'measures.outcome', 'measures.measure', conversions='amounts.without_amount'
    ) }}
from measures
inner join amounts on measures.comparison_id = amounts.comparison_id and measures.outcome = amounts.outcome
where measures.metric = 'value'

union all

-- With few converters, or where nearly everyone sees some ad, this tells nothing.
select
    measures.comparison_id,
    {{ adlift._measured(
        'outcomes_only_after_ads', 'case when converters.users >= 20 and everyone.share_with_ads < 0.9 then converters.share_with_ads end',
        adlift._measure_name('measures'), 'measures.measure', outcome='measures.outcome',
    ) }}
from measures
inner join converters on measures.outcome = converters.outcome
inner join everyone on measures.comparison_id = everyone.comparison_id

union all

select
    measures.comparison_id,
    {{ adlift._measured(
        'new_converters', 'newcomers.share', adlift._measure_name('measures'), 'measures.measure', outcome='measures.outcome', users='newcomers.users'
    ) }}
from measures
inner join newcomers on measures.comparison_id = newcomers.comparison_id and measures.outcome = newcomers.outcome
where measures.log_name = 'outcomes' and not measures.is_null_outcome
