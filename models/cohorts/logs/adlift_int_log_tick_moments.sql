-- One row per comparison and exposure that no event brought. Exposures that come in a short burst
-- are one send, with one `send_number`. Any other is a send of its own.
-- Key: comparison_id, draw_number.
{{ config(enabled=adlift._is_needed('log')) }}
{% set design = adlift._log_design() %}

with gaps as (
    select
        *,
        case when time_zero - lag(time_zero) over (partition by comparison_id order by draw_number) <= {{ design.send_gap }} then 0 else 1 end
            as opens_burst
    from {{ ref('adlift', 'adlift_int_log_exposed_chances') }}
    where source_key = 0
),

bursts as (
    select
        *,
        sum(opens_burst) over (partition by comparison_id order by draw_number) as burst
    from gaps
)

select
    *,
    case
        when max(time_zero) over one_burst - min(time_zero) over one_burst <= {{ design.longest_send }} then min(draw_number) over one_burst
        else min(draw_number) over (partition by comparison_id, time_zero)
    end as send_number
from bursts
window one_burst as (partition by comparison_id, burst)
