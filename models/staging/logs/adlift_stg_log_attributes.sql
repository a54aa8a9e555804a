-- One row per study and user of adlift_users, for the studies that take something from it.
-- Key: study_id, user_key.
{{ config(enabled=adlift._is_needed('log')) }}

with attributes as (
    {{ adlift._planned() }}
)

select attributes.*
from attributes
inner join {{ ref('adlift', 'adlift_stg_log_ids') }} as ids on attributes.user_key = ids.user_key
-- A repeated id stops the study, and must not multiply its rows on the way there.
where ids.users_rows = 1
