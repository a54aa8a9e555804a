-- One row per distinct row of adlift_outcomes. The first row of an event_id holds its whole order.
--   gross       the sum of its lines
--   refunded    the sum of its refunds
--   is_revised  it comes again later with another value, which is not counted
-- It is stored, since Spark would plan it anew for each of the nine times that adlift_stg_log_orders reads it.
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
)

-- A refund that is not the first row of its event_id is now in its order's total.
select
    signed.*,
    coalesce(totals.amount, signed.amount) as gross,
    coalesce(totals.refunded, case when signed.is_refund then -signed.amount else 0 end) as refunded,
    case when signed.event_id is null then ceil(signed.copies / signed.deliveries) else 1 end as repeats,
    coalesce(totals.is_revised, false) as is_revised
from signed
left join totals on signed.event_name = totals.event_name and signed.event_id = totals.event_id and not signed.is_repeated_event
where not (signed.is_refund and signed.is_repeated_event)
