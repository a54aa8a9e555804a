-- One row per user id in any log or in adlift_users.
-- Key: user_key.
{{ config(enabled=adlift._is_needed('log')) }}
{% set logs = ['activity', 'impressions', 'outcomes', 'audiences'] %}

with ids as (
    select
        user_key,
        min(user_id) as user_id,
        {%- for log in logs %}
        cast(sum(case when log_name = '{{ log }}' then copies else 0 end) as bigint) as {{ log }}_rows,
        {%- endfor %}
        count(*) filter (where log_name = 'users') as users_rows
    from (
        select
            user_key,
            user_id,
            log_name,
            copies
        from {{ ref('adlift', 'adlift_stg_log_rows') }}
        union all
        select
            user_key,
            user_id,
            'users' as log_name,
            1 as copies
        from {{ ref('adlift', 'adlift_stg_log_listed') }}
    ) as mentions
    where user_id is not null
    group by user_key
),

totals as (
    select
        {%- for log in logs %}
        sum({{ log }}_rows) as all_{{ log }}_rows,
        count(*) filter (where {{ log }}_rows > 0) as {{ log }}_ids{{ ',' if not loop.last }}
        {%- endfor %}
    from ids
),

shares as (
    select
        ids.*,
        -- In a small log anyone may hold a large share, so the id must also dwarf the average of the rest.
        greatest(
            {%- for log in logs %}
            case
                when ids.{{ log }}_rows * (totals.{{ log }}_ids - 1)
                    > 50 * (totals.all_{{ log }}_rows - ids.{{ log }}_rows)
                    and ids.{{ log }}_rows > 0
                    then ids.{{ log }}_rows / cast(totals.all_{{ log }}_rows as double)
                else 0
            end{{ ',' if not loop.last }}
            {%- endfor %}
        ) as outsized_share
    from ids
    cross join totals
)

select
    *,
    coalesce(outsized_share > {{ adlift._threshold('dominant_id', 'warn') }}, false) as is_dominant
from shares
