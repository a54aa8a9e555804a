-- depends_on: {{ ref('adlift', 'adlift_stg_comparisons') }}
{{ config(enabled=adlift._is_needed('log')) }}
{{ adlift._rows(adlift._finding_columns(), []) }}
