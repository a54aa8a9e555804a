-- One row for each row of adlift_users.
-- Key: none.
{{ config(enabled=adlift._is_needed('log'), materialized=adlift._input_view()) }}

{{ adlift._planned() }}
