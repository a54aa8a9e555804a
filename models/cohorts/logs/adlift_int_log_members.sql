-- One row per comparison and user with a counted chance.
-- Key: comparison_id, user_key.
{{ config(enabled=adlift._is_needed('log')) }}

select
    comparison_id,
    user_key,
    count(*) filter (where is_exposed) as exposed_units,
    count(*) filter (where not is_exposed) as control_units,
    -- The user's last chance stands for them in user scores. For the exposed it is their exposure.
    max(time_zero) as last_chance_at
from {{ ref('adlift', 'adlift_int_log_chances') }}
where is_counted
group by comparison_id, user_key
