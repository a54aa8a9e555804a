-- One row per comparison and check of what it loses of its exposed users and their impressions.
-- Key: comparison_id, measure, check_name, subject.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}
{% set step = adlift._log_steps() %}

with periods as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
),

-- Of those whom the placement reached on the study's days. The ineligible were left out on purpose.
losses as (
    select
        users.comparison_id,
        max(periods.study_id) as study_id,
        1e0 * count(*) as reached,
        count(*) filter (where users.step is null) as counted,
        count(*) filter (where users.step = {{ step.unknown }}) as unknown,
        count(*) filter (where users.step = {{ step.exposed_earlier }}) as earlier,
        count(*) filter (where users.step = {{ step.unfinished }}) as unfinished,
        count(*) filter (where users.step in ({{ step.no_base }}, {{ step.in_audience }})) as out_of_scope,
        count(*) filter (where users.step is null and attributes.user_key is null) as unlisted
    from {{ ref('adlift', 'adlift_int_log_users') }} as users
    inner join {{ ref('adlift', 'adlift_int_log_exposures') }} as exposures
        on users.comparison_id = exposures.comparison_id and users.user_key = exposures.user_key
    inner join periods on users.comparison_id = periods.comparison_id
    left join {{ ref('adlift', 'adlift_stg_log_attributes') }} as attributes
        on periods.study_id = attributes.study_id and users.user_key = attributes.user_key
    where exposures.is_reached_in_period and coalesce(users.step not in ({{ step.not_eligible }}, {{ step.held_out }}), true)
    group by users.comparison_id
),

costs as (
    select
        comparison_id,
        1e0 * sum(impressions) as impressions,
        sum(impressions_with_cost) as with_cost
    from {{ ref('adlift', 'adlift_int_log_reach') }}
    group by comparison_id
),

served as (
    select
        names.comparison_id,
        sum(days.events + days.rows_without_id) as impressions,
        {% set on_its_days = 'days.event_day <= ' ~ adlift._local_day('periods.ends_at - 1') %}
        sum(days.events) filter (where {{ on_its_days }}) as on_its_days,
        coalesce(sum(days.events) filter (where {{ on_its_days }} and days.event_day > {{ adlift._local_day('periods.counted_until - 1') }}), 0) as unfinished
    from {{ ref('adlift', 'adlift_stg_log_names') }} as names
    inner join periods on names.comparison_id = periods.comparison_id
    inner join {{ ref('adlift', 'adlift_stg_log_days') }} as days on names.log_name = days.log_name and names.event_name = days.event_name
    where names.purpose = 'placement' and days.event_day between periods.first_day and {{ adlift._local_day('periods.ends_at + periods.window_length - 1') }}
    group by names.comparison_id
)

select
    losses.comparison_id,
    {{ adlift._measured('exposed_lost', 'losses.unknown / losses.reached', is_list_doubted='user_list.is_doubted') }}
from losses
cross join {{ ref('adlift', 'adlift_stg_log_user_list') }} as user_list

union all

select
    losses.comparison_id,
    {{ adlift._measured(
        'exposed_left_out', '(losses.earlier + losses.unfinished) / losses.reached', are_most_earlier='losses.earlier > losses.unfinished',
        first_log_to_end='periods.first_log_to_end', last_day=adlift._local_day('periods.complete_through'),
    ) }}
from losses
inner join periods on losses.comparison_id = periods.comparison_id
where periods.kind <> 'portfolio'
union all
select
    periods.comparison_id,
    {{ adlift._measured(
        'impressions_left_out', 'served.unfinished / nullif(1e0 * served.on_its_days, 0)',
        first_log_to_end='periods.first_log_to_end', last_day=adlift._local_day('periods.complete_through'),
    ) }}
from periods
inner join served on periods.comparison_id = served.comparison_id
where periods.kind = 'portfolio'

union all

select
    comparison_id,
    {{ adlift._measured('exposed_out_of_scope', 'out_of_scope / reached') }}
from losses

union all

select
    comparison_id,
    {{ adlift._measured('unmatched_ids', 'unlisted / nullif(1e0 * counted, 0)', "'adlift_users'", users='unlisted') }}
from losses
where study_id in (select attributes.study_id from {{ ref('adlift', 'adlift_stg_log_attributes') }} as attributes)

union all

select
    costs.comparison_id,
    {{ adlift._measured('missing_costs', '1 - costs.with_cost / costs.impressions', impressions='costs.impressions - costs.with_cost') }}
from costs
inner join periods on costs.comparison_id = periods.comparison_id
where costs.with_cost > 0 and periods.given_spend is null

union all

select
    costs.comparison_id,
    {{ adlift._measured('spend_coverage', 'greatest(0, 1 - costs.impressions / served.impressions)') }}
from costs
inner join served on costs.comparison_id = served.comparison_id
inner join periods on costs.comparison_id = periods.comparison_id
where periods.given_spend is not null and periods.design = 'exposure'
