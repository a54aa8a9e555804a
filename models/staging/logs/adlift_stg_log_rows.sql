-- One row per distinct row of any event log, typed and renamed.
--   copies             how many times the log holds it
--   is_repeated_event  its event_id is on an earlier row; is_shared_event if that is another user's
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
        'copies': 'integer',
        'has_event_id': 'boolean',
        'is_repeated_event': 'boolean',
        'is_shared_event': 'boolean',
        'event_day': 'date',
        'midnight_after': 'bigint',
    }, []) }}
)

{% for name, log in logs.items() %}
    ,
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
            {{ log.time.instant }} as event_at,
            coalesce({{ log.time.is_date }}, false) as is_date
        from {{ name }}_as_written
    ),

    {{ name }}_counted as (
        {% set columns = 'user_id, event_name, event_id, event_at, is_date, amount, clicked' %}
        select
            {{ columns }},
            min(case when event_at is null then written_time end) as unreadable_time,
            cast(count(*) as integer) as copies,
            {{ adlift._wall_time('event_at', log.zone) }} as own_time
        from {{ name }}_typed
        group by {{ columns }}
    )
{% endfor %}

select * from no_rows
{% for name, log in logs.items() %}
    {% set has_event_ids = log.event_id != 'null' %}
    union all
    select
        '{{ name }}' as log_name,
        user_id,
        {{ adlift._hash(['user_id']) }} as user_key,
        event_name,
        event_at,
        is_date,
        unreadable_time,
        amount,
        {{ 'case when event_id is null then clicked else bool_or(clicked) over (partition by event_name, event_id) end'
            if has_event_ids else 'clicked' }} as clicked, -- noqa: AL09
        copies,
        event_id is not null as has_event_id,
        {{ 'event_id is not null and row_number() over by_event > 1' if has_event_ids else 'false' }} as is_repeated_event,
        {{ 'event_id is not null and coalesce(user_id <> first_value(user_id) over by_event, false)'
            if has_event_ids else 'false' }} as is_shared_event,
        {{ adlift._local_day('event_at') if log.zone else 'cast(own_time as date)' }} as event_day,
        case
            when is_date or own_time = cast(own_time as date) then {{ adlift._end_of_day('cast(own_time as date)', log.zone) }}
        end as midnight_after
    from {{ name }}_counted
    {% if has_event_ids %}
        window by_event as (partition by event_name, event_id order by user_id is null, event_at nulls last, user_id, amount desc nulls last)
    {% endif %}
{% endfor %}
