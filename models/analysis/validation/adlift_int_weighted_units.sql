-- One row for each comparison and counted unit, with its weights.
{{ config(materialized='view') }}

select * from {{ ref('adlift', 'adlift_int_propensities') }}
where is_counted
