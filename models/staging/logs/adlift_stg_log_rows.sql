-- One row per row of any event log, typed and renamed, with marks on what is repeated.
--   is_duplicate       the same as another row, and without an event_id to tell
--   is_repeated_event  its event_id is on an earlier row; is_shared_event if that is another user's
--   is_new_moment      the first row of its user at its time
--   midnight_after     the end of its day, for a row that may have a date and no time
-- depends_on: {{ ref('adlift', 'adlift_stg_comparisons') }}
{{ config(enabled=adlift._is_needed('log')) }}
{% set logs = adlift._event_logs() %}

with no_rows as (
    {{ adlift._rows({
        'log_name': 'string',
        'user_id': 'string',
        'user_key': 'bigint',
        'event_name': 'string',
        'event_at': 'bigint',
        'is_date': 'boolean',
        'unreadable_time': 'string',
        'amount': 'double',
        'clicked': 'boolean',
        'is_duplicate': 'boolean',
        'is_new_moment': 'boolean',
        'is_repeated_event': 'boolean',
        'is_shared_event': 'boolean',
    }, []) }}
),

{% for name, log in logs.items() %}
    {{ name }}_as_written as (
        select
            {{ log.user_id }} as user_id,
            {{ log.time.value }} as time_value,
            {{ log.time.written }} as written_time,
            coalesce({{ log.event_name }}, '') as event_name,
            cast({{ log.event_id }} as string) as event_id,
            cast({{ log.amount }} as double) as amount,
            coalesce({{ log.clicked }}, false) as clicked
        from {{ log.input.sql }} as input
        where {{ log.is_filled }}
    ),

    {{ name }}_typed as (
        select
            *,
            {{ adlift._hash(['user_id']) }} as user_key,
            {{ log.time.instant }} as event_at,
            coalesce({{ log.time.is_date }}, false) as is_date
        from {{ name }}_as_written
    ),
{% endfor %}

marked as (
    select * from no_rows
    {% for name, log in logs.items() %}
        {% set has_event_ids = log.event_id != 'null' %}
        {% set details = ['event_name'] + (['amount', 'clicked', 'event_id'] if name in ['impressions', 'outcomes'] else []) %}
        union all
        select
            '{{ name }}' as log_name,
            user_id,
            user_key,
            event_name,
            event_at,
            is_date,
            case when event_at is null then written_time end as unreadable_time,
            amount,
            {{ 'case when event_id is null then clicked else bool_or(clicked) over (partition by event_name, event_id) end'
                if has_event_ids else 'clicked' }} as clicked,
            coalesce(
                event_id is null and event_at = lag(event_at) over by_user
                {% for column in details %}and {{ column }} is not distinct from lag({{ column }}) over by_user {% endfor %},
                false
            ) as is_duplicate,
            event_at is distinct from lag(event_at) over by_user as is_new_moment,
            {{ 'event_id is not null and row_number() over by_event > 1' if has_event_ids else 'false' }} as is_repeated_event,
            {{ 'event_id is not null and coalesce(user_id <> first_value(user_id) over by_event, false)'
                if has_event_ids else 'false' }} as is_shared_event
        from {{ name }}_typed
        window
            {% if has_event_ids %}
                by_event as (partition by event_name, event_id order by user_id is null, event_at nulls last, user_id, amount desc nulls last),
            {% endif %}
            by_user as (partition by user_key order by event_at, {{ details | join(', ') }})
    {% endfor %}
),

localized as (
    select
        *,
        {{ adlift._wall_time('event_at') }} as wall_time
    from marked
)

select
    log_name,
    user_id,
    user_key,
    event_name,
    event_at,
    is_date,
    unreadable_time,
    amount,
    clicked,
    is_duplicate,
    is_new_moment,
    is_repeated_event,
    is_shared_event,
    cast(wall_time as date) as event_day,
    case
        when is_date or wall_time = cast(wall_time as date) then {{ adlift._end_of_day('cast(wall_time as date)') }}
    end as midnight_after
from localized
