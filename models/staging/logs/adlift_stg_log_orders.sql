-- One row per distinct row of adlift_outcomes that is no refund. An order's first row holds all of it.
--   amount      the sum of its lines, less its refunds; `refunded` is that part
--   is_revised  it comes again later with another value, which is not counted
-- A refund belongs to the order of its event_id, else to the user's last one of that amount, else to their last.
-- Key: none.
-- depends_on: {{ ref('adlift', 'adlift_stg_plans') }}
{{ config(enabled=adlift._is_needed('log')) }}
{% set of_order = 'partition by event_name, event_id, is_shared_event' %}

with signed as (
    select
        *,
        -- An outcome that is mostly negative is one of its own, such as "refund".
        coalesce(amount < 0 and round(sum(amount) over (partition by event_name), 6) >= 0, false) as is_refund,
        min(copies) over (partition by event_name, event_day) as deliveries
    from {{ ref('adlift', 'adlift_stg_log_distinct') }}
    where log_name = 'outcomes'
),

numbered as (
    select
        *,
        min(case when not is_refund then event_at end) over ({{ of_order }}) as ordered_at,
        -- The same amount again later is the same event sent twice, as when a page is reloaded.
        is_refund or row_number() over ({{ of_order }}, amount order by event_at asc nulls last) = 1 as is_news
    from signed
    where event_id is not null
),

parts as (
    select
        *,
        is_news and not is_refund and amount is not null and event_at - ordered_at <= {{ adlift._duration(seconds=60) }} as is_line
    from numbered
),

orders as (
    select
        event_name,
        event_id,
        count(*) filter (where is_line) as lines,
        min(copies) filter (where is_line) as fewest_copies,
        bool_or(is_news and not is_refund and not is_line and amount is not null) as is_revised
    from parts
    where not is_shared_event
    group by event_name, event_id
),

-- Identical rows are two items at one price only in a log whose orders have lines.
layouts as (
    select
        event_name,
        avg(case when lines > 1 then 1 else 0 end) > 0.01 as has_lines
    from orders
    group by event_name
),

totals as (
    {% set items = 'case when layouts.has_lines then ceil(parts.copies / case when orders.lines > 1 and not parts.is_refund then orders.fewest_copies'
        ~ ' else parts.deliveries end) else 1 end' %}
    select
        parts.event_name,
        parts.event_id,
        sum(parts.amount * {{ items }}) filter (where parts.is_line) as amount,
        sum(-parts.amount * {{ items }}) filter (where parts.is_refund) as refunded,
        bool_or(orders.is_revised) as is_revised
    from parts
    inner join orders on parts.event_name = orders.event_name and parts.event_id = orders.event_id
    inner join layouts on parts.event_name = layouts.event_name
    where not parts.is_shared_event
    group by parts.event_name, parts.event_id
),

-- A refund that is not the first row of its event_id is now in its order's total.
gathered as (
    select
        signed.*,
        coalesce(totals.amount, signed.amount) as gross,
        case
            when signed.event_id is null then case when signed.is_refund then -signed.amount * ceil(signed.copies / signed.deliveries) end
            else totals.refunded
        end as refunded,
        coalesce(totals.is_revised, false) as is_revised
    from signed
    left join totals on signed.event_name = totals.event_name and signed.event_id = totals.event_id and not signed.is_repeated_event
    where not (signed.is_refund and signed.is_repeated_event)
),

matched as (
    {% set last_order = 'max(case when not is_refund and not is_repeated_event then event_at end)' %}
    {% set so_far = 'order by event_at, is_refund rows unbounded preceding' %}
    select
        *,
        coalesce(
            {{ last_order }} over (partition by user_key, event_name, round(case when is_refund then refunded else gross end, 2) {{ so_far }}),
            {{ last_order }} over (partition by user_key, event_name {{ so_far }})
        ) as belongs_at
    from gathered
),

netted as (
    {% set of_moment = 'partition by user_key, event_name, belongs_at' %}
    select
        *,
        coalesce(refunded, 0) + case
            when row_number() over ({{ of_moment }} order by is_refund asc, is_repeated_event asc, gross desc nulls last, event_id asc) > 1 then 0
            else coalesce(sum(case when is_refund then refunded end) over ({{ of_moment }}), 0)
        end / case when event_id is null then ceil(copies / deliveries) else 1 end as all_refunded
    from matched
)

select
    log_name,
    user_id,
    user_key,
    event_name,
    event_id,
    event_at,
    event_day,
    midnight_after,
    is_date,
    unreadable_time,
    clicked,
    copies,
    is_repeated_event,
    is_shared_event,
    is_revised,
    case when abs(gross - all_refunded) < 1e-9 * abs(gross) then 0 else gross - all_refunded end as amount,
    all_refunded as refunded
from netted
where not is_refund
