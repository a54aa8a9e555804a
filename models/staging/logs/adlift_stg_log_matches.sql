-- One row per input that has user ids: how many of them another input knows. The activity log and the
-- list of users say who the users are, so the other logs are matched against those two.
-- Key: log_name.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}
{% set counterparts = {
    'activity': ['impressions', 'outcomes', 'audiences', 'users'],
    'impressions': ['activity', 'users'],
    'outcomes': ['activity', 'users'],
    'audiences': ['activity', 'users'],
    'users': ['activity', 'impressions', 'outcomes', 'audiences'],
} %}

{% for name, others in counterparts.items() %}
    {{ 'union all' if not loop.first }}
    select
        '{{ name }}' as log_name,
        count(*) as ids,
        count(*) filter (where {{ others | join('_rows + ') }}_rows > 0) as matched_ids
    from {{ ref('adlift', 'adlift_stg_log_ids') }}
    where {{ name }}_rows > 0
{% endfor %}
