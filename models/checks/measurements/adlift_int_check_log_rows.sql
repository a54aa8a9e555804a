-- One row per comparison and possible defect of the rows that it reads.
-- Key: comparison_id, measure, check_name, subject.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}

with periods as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
),

inputs as (
    select * from {{ ref('adlift', 'adlift_stg_log_inputs') }}
    where is_required
),

-- All activity concerns a study, but of the other logs only the names in its settings, and only on its days.
days as (
    select
        inputs.comparison_id,
        days.*,
        names.purpose,
        days.event_day between periods.first_day and {{ adlift._local_day('periods.outcomes_until') }} as is_in_period
    from inputs
    inner join periods on inputs.comparison_id = periods.comparison_id
    inner join {{ ref('adlift', 'adlift_stg_log_days') }} as days on inputs.log_name = days.log_name
    left join {{ ref('adlift', 'adlift_stg_log_names') }} as names
        on inputs.comparison_id = names.comparison_id and days.log_name = names.log_name and days.event_name = names.event_name
    where days.log_name = 'activity' or names.purpose <> 'null_outcomes'
),

tallies as (
    select
        comparison_id,
        log_name,
        concat_ws('', 'adlift_', log_name) as subject,
        coalesce(sum(row_count) filter (where event_day is null), 0) / (1e0 * sum(row_count)) as without_time,
        {% for share, rows in {'without_id': 'rows_without_id', 'shared': 'shared_event_rows'}.items() %}
            sum({{ rows }}) filter (where is_in_period) / (1e0 * sum(row_count) filter (where is_in_period)) as {{ share }}{{ ',' if not loop.last }}
        {% endfor %}
    from days
    group by comparison_id, log_name
),

-- Where times are rounded, two events of a user may well look alike, though hardly two orders in a minute.
duplicates as (
    select
        comparison_id,
        log_name,
        case when log_name = 'outcomes' then event_name end as outcome,
        sum(case when slot = 0 or (log_name = 'outcomes' and slot = {{ adlift._duration(seconds=60) }}) then duplicate_rows else 0 end)
        / nullif(1e0 * sum(events), 0) as share,
        sum(revised_events) / nullif(1e0 * sum(events), 0) as revised_share,
        sum(rows_with_amount) > 0 as has_amounts
    from days
    where is_in_period and purpose in ('placement', 'outcomes')
    group by comparison_id, log_name, case when log_name = 'outcomes' then event_name end
),

largest_ids as (
    select coalesce(max(outsized_share), 0) as share from {{ ref('adlift', 'adlift_stg_log_ids') }}
)

-- Anonymous purchases lose no exposed user, so they only warn.
select
    comparison_id,
    {{ adlift._measured('missing_ids', 'without_id', 'subject', gravest="case when log_name = 'impressions' then 'fail' else 'warn' end") }}
from tallies
where log_name <> 'activity'

union all

select
    comparison_id,
    {{ adlift._measured('unreadable_times', 'without_time', 'subject') }}
from tallies

union all

select
    comparison_id,
    {{ adlift._measured('shared_event_ids', 'shared', 'subject') }}
from tallies
where log_name in ('impressions', 'outcomes')

union all

select
    duplicates.comparison_id,
    {{ adlift._measured('duplicate_rows', 'duplicates.share', adlift._measure_name('measures'), 'measures.measure', outcome='measures.outcome') }}
from duplicates
inner join {{ ref('adlift', 'adlift_int_log_measures') }} as measures
    on duplicates.comparison_id = measures.comparison_id and duplicates.outcome = measures.outcome
where measures.metric <> 'converters'

union all

select
    duplicates.comparison_id,
    {{ adlift._measured('revised_orders', 'duplicates.revised_share', 'measures.outcome', 'measures.measure', outcome='measures.outcome') }}
from duplicates
inner join {{ ref('adlift', 'adlift_int_log_measures') }} as measures
    on duplicates.comparison_id = measures.comparison_id and duplicates.outcome = measures.outcome
where measures.metric = 'value'

union all

select
    duplicates.comparison_id,
    {{ adlift._measured('duplicate_impressions', 'duplicates.share') }}
from duplicates
inner join periods on duplicates.comparison_id = periods.comparison_id
where duplicates.log_name = 'impressions' and duplicates.has_amounts and periods.given_spend is null

union all

select
    periods.comparison_id,
    {{ adlift._measured('dominant_id', 'largest_ids.share') }}
from periods
cross join largest_ids

union all

select
    inputs.comparison_id,
    {{ adlift._measured(
        'unmatched_ids', '1 - matches.matched_ids / nullif(1e0 * matches.ids, 0)', "'adlift_' || matches.log_name",
        users='matches.ids - matches.matched_ids',
    ) }}
from inputs
inner join {{ ref('adlift', 'adlift_stg_log_matches') }} as matches on inputs.log_name = matches.log_name
where inputs.log_name in ('outcomes', 'audiences')

union all

select
    comparison_id,
    {{ adlift._measured('no_activity', "1 - count(*) filter (where log_name = 'activity')") }}
from inputs
group by comparison_id
