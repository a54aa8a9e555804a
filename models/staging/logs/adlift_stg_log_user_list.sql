-- One row: whether adlift_users lists its users as they stood before the campaign.
-- A list that was drawn from the logs holds the unserved only if they turned up later, which makes them
-- look keen. It gives itself away by lacking the silent ones, who are plenty among the served.
-- Key: one row.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}
{% set expected = '1e0 * unserved_active * served_silent / greatest(served_active, 1)' %}

with counts as (
    select
        {% for group, served in {'served': '> 0', 'unserved': '= 0'}.items() %}
            {% for state, rows in {'silent': '= 0', 'active': '> 0'}.items() %}
                count(*) filter (where impressions_rows {{ served }} and activity_rows + outcomes_rows + audiences_rows {{ rows }})
                    as {{ group }}_{{ state }},
            {% endfor %}
        {% endfor %}
        count(*) as users
    from {{ ref('adlift', 'adlift_stg_log_ids') }}
    where users_rows > 0
),

given as (
    select bool_or(is_complete) as is_complete from {{ ref('adlift', 'adlift_stg_log_inputs') }}
),

judged as (
    select
        *,
        {{ expected }} > 20 and unserved_silent < least(0.1 * {{ expected }}, 0.01 * users) as looks_drawn
    from counts
)

select
    judged.looks_drawn and given.is_complete is null as is_doubted,
    coalesce(given.is_complete, not judged.looks_drawn) as is_complete
from judged
cross join given
