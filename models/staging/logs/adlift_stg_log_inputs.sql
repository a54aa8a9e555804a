-- One row per comparison and input that was given: its settings, and whether the comparison needs it.
-- Key: comparison_id, log_name.
{{ config(enabled=adlift._is_needed('log')) }}

{{ adlift._planned() }}
