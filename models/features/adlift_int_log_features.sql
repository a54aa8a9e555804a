-- One row per comparison and feature or segment of the log studies: the name of its slot.
-- Key: comparison_id, feature_type, slot.
{{ config(enabled=adlift._is_needed('log')) }}

{{ adlift._planned('features', 'adlift_int_log_plans') }}
