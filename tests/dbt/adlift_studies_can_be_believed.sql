-- Warns, and only warns, so that trouble in one study's data does not hold up the others.
{{ config(severity='warn') }}

select
    study,
    arm,
    outcome,
    metric,
    verdict,
    reason
from {{ ref('adlift', 'adlift_lift') }}
where verdict not in ('pass', 'warn')
