-- One row per distinct row of adlift_outcomes that is no refund. An order's first row holds all of it.
--   amount  the sum of its lines, less its refunds; `refunded` is that part
-- A refund belongs to the order of its event_id, else to the user's last one of that amount, else to their
-- last if that is large enough. No order falls below zero.
-- Key: none.
{{ config(enabled=adlift._is_needed('log')) }}

with gathered as (
    select * from {{ ref('adlift', 'adlift_stg_log_order_totals') }}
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
