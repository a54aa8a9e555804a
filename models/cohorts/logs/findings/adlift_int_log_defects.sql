-- One row per comparison and possible defect of the rows that it reads, measured but not yet judged.
{{ config(enabled=adlift._is_needed('log'), materialized='view') }}

with periods as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
),

inputs as (
    select * from ({{ adlift._log_inputs_by_comparison() }}) as given
    where is_required
),

-- All activity concerns a study, but of the other logs only the names in its settings, and only on its days.
days as (
    select
        inputs.comparison_id,
        days.*,
        names.purpose,
        days.event_day between periods.first_day and {{ adlift._local_day('periods.chances_until') }} as is_in_period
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
        min(unreadable_time) as unreadable_time,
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
        sum(rows_with_amount) > 0 as has_amounts
    from days
    where is_in_period and purpose in ('placement', 'outcomes')
    group by comparison_id, log_name, case when log_name = 'outcomes' then event_name end
),

largest_ids as (
    select
        coalesce(max(outsized_share), 0) as share,
        min(user_id) filter (where outsized_share = (select max(ids.outsized_share) from {{ ref('adlift', 'adlift_stg_log_ids') }} as ids)) as user_id
    from {{ ref('adlift', 'adlift_stg_log_ids') }}
    where outsized_share > 0
)

select
    comparison_id,
    cast(null as integer) as measure,
    'missing_ids' as check_name,
    subject,
    without_id as value,
    concat_ws('',
        'In ', subject, ', ', {{ adlift._percent_text('without_id') }}, ' of the rows have no user id or a placeholder, so the totals would be too low ',
        'and are withheld; fill in the ids, or leave those rows out with "where" to measure only known users.'
    ) as message
from tallies
where log_name <> 'activity'

union all

select
    comparison_id,
    null as measure,
    'unreadable_times' as check_name,
    subject,
    without_time as value,
    concat_ws('',
        'In ', subject, ', ', {{ adlift._percent_text('without_time') }}, ' of the rows have a missing or unreadable time',
        ', such as "' || unreadable_time || '",', ' and are left out; correct event_at.'
    ) as message
from tallies

union all

select
    comparison_id,
    null as measure,
    'shared_event_ids' as check_name,
    subject,
    shared as value,
    concat_ws('',
        'In ', subject, ', ', {{ adlift._percent_text('shared') }},
        ' of the rows share their event_id with another user, and are left out; map event_id to a column that tells events apart.'
    ) as message
from tallies
where log_name in ('impressions', 'outcomes')

union all

select
    duplicates.comparison_id,
    measures.measure,
    'duplicate_rows' as check_name,
    {{ adlift._measure_name('measures') }} as subject,
    duplicates.share as value,
    concat_ws('',
        'In adlift_outcomes, ', {{ adlift._percent_text('duplicates.share') }}, ' of the rows of "', measures.outcome,
        '" are exact duplicates of others, and may or may not be real; map an event_id, so that each conversion counts once.'
    ) as message
from duplicates
inner join {{ ref('adlift', 'adlift_int_log_measures') }} as measures
    on duplicates.comparison_id = measures.comparison_id and duplicates.outcome = measures.outcome
where measures.metric <> 'converters'

union all

select
    duplicates.comparison_id,
    null as measure,
    'duplicate_impressions' as check_name,
    null as subject,
    duplicates.share as value,
    concat_ws('',
        'In adlift_impressions, ', {{ adlift._percent_text('duplicates.share') }}, ' of the rows are exact duplicates of others, ',
        'so spend is in doubt and is withheld; map an event_id, or give the key "spend".'
    ) as message
from duplicates
inner join periods on duplicates.comparison_id = periods.comparison_id
where duplicates.log_name = 'impressions' and duplicates.has_amounts and periods.given_spend is null

union all

select
    periods.comparison_id,
    null as measure,
    'dominant_id' as check_name,
    null as subject,
    largest_ids.share as value,
    concat_ws('',
        'One user id', ', "' || largest_ids.user_id || '",', ' holds ', {{ adlift._percent_text('largest_ids.share') }},
        ' of a log, so its rows count as having no id; if it is a placeholder or a bot, list it in adlift_ignore_ids.'
    ) as message
from periods
cross join largest_ids

union all

select
    inputs.comparison_id,
    null as measure,
    'unmatched_ids' as check_name,
    concat_ws('', 'adlift_', matches.log_name) as subject,
    1 - matches.matched_ids / nullif(1e0 * matches.ids, 0) as value,
    concat_ws('',
        'Of the user ids in adlift_', matches.log_name, ', ', {{ adlift._count_text('matches.ids - matches.matched_ids') }},
        ', such as "' || matches.unmatched_example || '",', ' match no one in adlift_activity or adlift_users; check that all spell ids in the same way.'
    ) as message
from inputs
inner join {{ ref('adlift', 'adlift_stg_log_matches') }} as matches on inputs.log_name = matches.log_name
where inputs.log_name in ('outcomes', 'audiences')

union all

select
    comparison_id,
    null as measure,
    'no_activity' as check_name,
    null as subject,
    {{ 0 if adlift._log_relation('activity') else 1 }} as value,
    'Without adlift_activity, nothing adjusts for who was online or browsing; give it, unless the ad was sent to a list.' as message
from periods
