-- One row per distinct row of any event log.
--   copies             how many times the log holds it
--   is_repeated_event  its event_id is on an earlier row; is_shared_event if that is another user's
-- Key: log_name, user_key, event_name, event_id, event_at, is_date, amount, clicked.
-- The linter takes semi and anti joins for joins that bring columns.
-- noqa: disable=RF02,AL05
{{ config(enabled=adlift._is_needed('log'), materialized=adlift._input_view()) }}
{% set columns = 'log_name, user_key, event_name, event_id, event_at, event_day, midnight_after, is_date, amount' %}
{% set lines, row_hash = ref('adlift', 'adlift_stg_log_lines'), adlift._hash(['lines.log_name', 'lines.user_key', 'lines.event_name', 'lines.event_at']) %}

-- Most rows have no twin. Their hashes show that in far less memory than grouping them would take.
with twins as (
    select {{ row_hash }} as row_hash
    from {{ lines }} as lines
    where lines.event_id is null and lines.log_name <> 'outcomes'
    group by 1 -- noqa: AM06
    having count(*) > 1
)

select
    {{ columns }},
    user_id,
    unreadable_time,
    1 as copies,
    clicked,
    false as is_repeated_event,
    false as is_shared_event
from {{ lines }} as lines
anti join twins on {{ row_hash }} = twins.row_hash
where event_id is null and log_name <> 'outcomes'
{% for rows, has_event_id in {
    "semi join twins on " ~ row_hash ~ " = twins.row_hash where event_id is null and log_name <> 'outcomes'": false,
    "where event_id is null and log_name = 'outcomes'": false,
    "where event_id is not null": true,
}.items() %}
    union all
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
        from {{ lines }} as lines
        {{ rows }}
        group by {{ columns }}, clicked
    ) as counted
    {% if has_event_id %}
        window by_event as (
            partition by log_name, event_name, event_id
            order by user_id is null asc, coalesce(amount < 0, false) asc, event_at asc nulls last, user_id asc, amount desc nulls last
        )
    {% endif %}
{% endfor %}
