-- One row per comparison and user of adlift_users, for the studies that take something from it.
-- Key: comparison_id, user_key.
{{ config(enabled=adlift._is_needed('log')) }}

select * from ({{ adlift._planned() }}) as attributes
-- A repeated id stops the study, and must not multiply its rows on the way there.
where attributes.user_key in (select ids.user_key from {{ ref('adlift', 'adlift_stg_log_ids') }} as ids where ids.users_rows = 1)
