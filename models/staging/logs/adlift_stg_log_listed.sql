-- One row for each row of adlift_users.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}

{{ adlift._planned() }}
