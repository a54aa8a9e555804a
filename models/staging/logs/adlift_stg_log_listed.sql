-- One row for each row of adlift_users.
-- Key: none.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}

{{ adlift._planned() }}
