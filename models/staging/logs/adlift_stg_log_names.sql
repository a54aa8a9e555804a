-- One row per comparison and name that its settings give: a placement, an outcome or an audience.
-- Key: comparison_id, purpose, event_name.
{{ config(enabled=adlift._is_needed('log')) }}

{{ adlift._planned() }}
