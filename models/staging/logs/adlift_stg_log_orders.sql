-- One row per distinct row of adlift_outcomes that is no refund. An order's first row holds all of it.
--   amount      the sum of its lines, less its refunds; `refunded` is that part
--   is_revised  it comes again later with another value, which is not counted
-- A refund belongs to the order of its event_id, else to the user's last one of that amount, else to their
-- last if that is large enough. No order falls below zero.
-- Key: none.
-- depends_on: {{ ref('adlift', 'adlift_stg_plans') }}
{{ config(enabled=adlift._is_needed('log')) }}
{% set minute = adlift._duration(seconds=60) %}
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
        event_at - lag(event_at) over by_time as since_same_amount,
        event_at - min(event_at) over by_time as since_first_of_amount,
        row_number() over by_time = 1 as is_first_of_amount
    from signed
    where event_id is not null
    window by_time as ({{ of_order }}, amount order by event_at asc nulls last)
),

-- The same amount again is the same event sent twice, as when a page is reloaded, unless it follows at
-- once as a further line, or much later as a further refund.
parts as (
    select
        *,
        is_first_of_amount or (is_refund and since_same_amount > {{ minute }}) as is_news,
        is_first_of_amount and not is_refund and amount is not null and event_at - ordered_at <= {{ minute }} as is_line,
        case
            when is_refund then copies
            else sum(case when since_first_of_amount <= {{ adlift._duration(seconds=5) }} then copies end) over ({{ of_order }}, amount)
        end as alike
    from numbered
),

orders as (
    select
        event_name,
        event_id,
        count(*) filter (where is_line) as lines,
        min(alike) filter (where is_line) as fewest_copies,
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
    {% set items = 'case when layouts.has_lines then ceil(parts.alike / case when orders.lines > 1 and not parts.is_refund then orders.fewest_copies'
        ~ ' else parts.deliveries end) else 1 end' %}
    select
        parts.event_name,
        parts.event_id,
        sum(parts.amount * {{ items }}) filter (where parts.is_line) as amount,
        sum(-parts.amount * {{ items }}) filter (where parts.is_refund and parts.is_news) as refunded,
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
        coalesce(totals.refunded, case when signed.is_refund then -signed.amount else 0 end) as refunded,
        case when signed.event_id is null then ceil(signed.copies / signed.deliveries) else 1 end as repeats,
        coalesce(totals.is_revised, false) as is_revised
    from signed
    left join totals on signed.event_name = totals.event_name and signed.event_id = totals.event_id and not signed.is_repeated_event
    where not (signed.is_refund and signed.is_repeated_event)
),

moments as (
    select
        user_key,
        event_name,
        event_at,
        round(sum(gross * repeats), 2) as total
    from gathered
    where
        not is_refund and not is_repeated_event and gross > 0
        and user_key in (
            select refunding.user_key from gathered as refunding
            where refunding.is_refund
        )
    group by user_key, event_name, event_at
),

timeline as (
    {% set so_far = 'order by event_at, is_refund rows unbounded preceding' %}
    select
        *,
        count(case when not is_refund then 1 end) over (partition by user_key, event_name, total {{ so_far }}) as orders_of_amount,
        max(case when not is_refund then event_at end) over (partition by user_key, event_name {{ so_far }}) as last_order_at
    from (
        select
            *,
            false as is_refund
        from moments
        union all
        select
            user_key,
            event_name,
            event_at,
            round(refunded * repeats, 2) as total,
            is_refund
        from gathered
        where is_refund
    ) as orders_and_refunds
),

-- Refunds of one amount go back through the orders of that amount.
refunds as (
    select
        *,
        orders_of_amount + 1 - row_number() over (partition by user_key, event_name, total, orders_of_amount order by event_at) as order_number
    from timeline
    where is_refund
),

refunded_shares as (
    select
        {{ adlift._leading(['user_key', 'event_name', 'event_at'], 'moments') }}
        sum(refunds.total) / max(moments.total) as share
    from refunds
    left join timeline as alike
        on
            refunds.user_key = alike.user_key and refunds.event_name = alike.event_name and refunds.total = alike.total
            and refunds.order_number = alike.orders_of_amount and not alike.is_refund
    inner join moments
        on
            refunds.user_key = moments.user_key and refunds.event_name = moments.event_name
            and coalesce(alike.event_at, refunds.last_order_at) = moments.event_at
    where refunds.total <= moments.total
    group by moments.user_key, moments.event_name, moments.event_at
),

netted as (
    select
        gathered.*,
        least(greatest(coalesce(gathered.gross, 0), 0), gathered.refunded + coalesce(gathered.gross * refunded_shares.share, 0)) as all_refunded
    from gathered
    left join refunded_shares
        on
            gathered.user_key = refunded_shares.user_key and gathered.event_name = refunded_shares.event_name
            and gathered.event_at = refunded_shares.event_at
    where not gathered.is_refund
)

select
    {% for column in [
        'log_name', 'user_id', 'user_key', 'event_name', 'event_id', 'event_at', 'event_day', 'midnight_after', 'is_date',
        'unreadable_time', 'clicked', 'copies', 'is_repeated_event', 'is_shared_event', 'is_revised',
    ] %}
        {{ column }},
    {% endfor %}
    case when all_refunded > 0 then round(gross - all_refunded, 9) else gross end as amount,
    all_refunded as refunded
from netted
