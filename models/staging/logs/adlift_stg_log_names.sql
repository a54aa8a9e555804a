-- One row per comparison and name that its settings give: a placement, an outcome or an audience.
{{ config(enabled=adlift._is_needed('log')) }}

{{ adlift._planned() }}
