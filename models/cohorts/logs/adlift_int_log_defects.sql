-- One row per comparison and possible defect of the logs that it reads, measured but not yet judged.
{{ config(enabled=adlift._is_needed('log'), materialized='view') }}

with periods as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
),

days as (
    select * from {{ ref('adlift', 'adlift_stg_log_days') }}
),

inputs as (
    select * from ({{ adlift._log_inputs_by_comparison() }}) as given
    where is_required
),

-- All activity concerns a study, but of the other logs only the names in its settings.
tallies as (
    select
        inputs.comparison_id,
        days.log_name,
        1e0 * sum(days.row_count) as row_count,
        sum(days.rows_without_id) as without_id,
        coalesce(sum(days.row_count) filter (where days.event_day is null), 0) as without_time,
        min(days.unreadable_time) as unreadable_time,
        -- Without times, two visits on one day look alike.
        coalesce(sum(days.duplicate_rows) filter (where days.log_name <> 'activity' or not days.has_only_dates), 0) as duplicates,
        sum(days.shared_event_rows) as shared_events
    from inputs
    inner join days on inputs.log_name = days.log_name
    left join {{ ref('adlift', 'adlift_stg_log_names') }} as names
        on inputs.comparison_id = names.comparison_id and days.log_name = names.log_name and days.event_name = names.event_name
    where days.log_name = 'activity' or names.event_name is not null
    group by inputs.comparison_id, days.log_name
),

needed_days as (
    select
        comparison_id,
        {{ adlift._add_days('first_day', 'day_number - 1') }} as event_day
    from (
        select
            *,
            {{ adlift._count_to(adlift._days_between('first_day', adlift._local_day('chances_until - 2')) ~ ' + 1') }} as day_number
        from periods
        where counted_until > starts_at
    ) as numbered
),

logged as (
    select distinct
        log_name,
        event_day
    from days
),

-- A placement may pause, so impressions are not expected every day. A quiet log may skip a day by chance.
gaps as (
    select
        inputs.comparison_id,
        inputs.log_name,
        count(*) filter (where logged.event_day is null) as missing_days,
        min(needed_days.event_day) filter (where logged.event_day is null) as first_missing_day,
        min(coverage.typical_rows) >= 20 as is_busy
    from inputs
    inner join {{ ref('adlift', 'adlift_stg_log_coverage') }} as coverage on inputs.log_name = coverage.log_name
    inner join needed_days on inputs.comparison_id = needed_days.comparison_id
    left join logged
        on inputs.log_name = logged.log_name and needed_days.event_day = logged.event_day
    where inputs.log_name <> 'impressions'
    group by inputs.comparison_id, inputs.log_name
),

largest_ids as (
    select
        coalesce(max(outsized_share), 0) as share,
        min(user_id) filter (where outsized_share = (select max(ids.outsized_share) from {{ ref('adlift', 'adlift_stg_log_ids') }} as ids)) as user_id
    from {{ ref('adlift', 'adlift_stg_log_ids') }}
    where outsized_share > 0
)

{% for check, count, message in [
    ['missing_ids', 'without_id', "' have no user id or a placeholder, and are left out; fill in the ids if you can.'"],
    ['unreadable_times', 'without_time', "' have a missing or unreadable time', ', such as \"' || unreadable_time || '\",', ' and are left out; correct event_at.'"],
    ['duplicate_rows', 'duplicates', "' are exact duplicates of others; check whether a file was delivered twice',
        case when log_name in ('impressions', 'outcomes') then ', or map an event_id so that each counts once.' else '.' end"],
    ['shared_event_ids', 'shared_events', "' share their event_id with another user, and are left out; map event_id to a column that tells events apart.'"],
] %}
    select
        comparison_id,
        '{{ check }}' as check_name,
        concat_ws('', 'adlift_', log_name) as subject,
        {{ count }} / row_count as value,
        concat_ws('',
            'In adlift_', log_name, ', ', {{ adlift._count_text(count) }}, ' of ', {{ adlift._count_text('row_count') }}, ' rows', {{ message }}
        ) as message
    from tallies
    {{ "where log_name in ('impressions', 'outcomes')" if check == 'shared_event_ids' }}
    union all
{% endfor %}

select
    comparison_id,
    'missing_days' as check_name,
    concat_ws('', 'adlift_', log_name) as subject,
    case when is_busy then missing_days end as value,
    concat_ws('',
        'adlift_', log_name, ' has no rows on ', missing_days, ' of the days that the study needs', ', first on ' || cast(first_missing_day as string),
        '; load them, or choose other dates.'
    ) as message
from gaps

union all

select
    periods.comparison_id,
    'dominant_id' as check_name,
    null as subject,
    largest_ids.share as value,
    concat_ws('',
        'One user id', ', "' || largest_ids.user_id || '",', ' holds ', {{ adlift._percent_text('largest_ids.share') }},
        ' of a log and is left out; if it is a placeholder or a bot, list it in adlift_ignore_ids.'
    ) as message
from periods
cross join largest_ids

union all

select
    inputs.comparison_id,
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
    'no_activity' as check_name,
    null as subject,
    {{ 0 if adlift._log_relation('activity') else 1 }} as value,
    'Without adlift_activity, nothing adjusts for who was online or browsing; give it, unless the ad was sent to a list.' as message
from periods
