-- One row per distinct row of any event log.
--   copies             how many times the log holds it
--   is_repeated_event  its event_id is on an earlier row; is_shared_event if that is another user's
-- Key: log_name, user_key, event_name, event_id, event_at, is_date, amount, clicked.
{{ config(enabled=adlift._is_needed('log'), materialized=adlift._input_view()) }}
{% set columns = 'log_name, user_key, event_name, event_id, event_at, event_day, midnight_after, is_date, amount' %}

{% for has_event_id in [false, true] %}
    {{ 'union all' if has_event_id }}
    select
        {{ columns }},
        user_id,
        unreadable_time,
        copies,
        {% if has_event_id %}
            bool_or(clicked) over (partition by log_name, event_name, event_id) as clicked,
            row_number() over by_event > 1 as is_repeated_event,
            user_id is not null and user_key <> first_value(user_key) over by_event as is_shared_event
        {% else %}
            clicked,
            false as is_repeated_event,
            false as is_shared_event
        {% endif %}
    from (
        select
            {{ columns }},
            clicked,
            min(user_id) as user_id,
            min(unreadable_time) as unreadable_time,
            cast(count(*) as integer) as copies
        from {{ ref('adlift', 'adlift_stg_log_lines') }}
        where event_id is {{ 'not' if has_event_id }} null
        group by {{ columns }}, clicked
    ) as counted
    {% if has_event_id %}
        window by_event as (
            partition by log_name, event_name, event_id
            order by user_id is null asc, coalesce(amount < 0, false) asc, event_at asc nulls last, user_id asc, amount desc nulls last
        )
    {% endif %}
{% endfor %}
