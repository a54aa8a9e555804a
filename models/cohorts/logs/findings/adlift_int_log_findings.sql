-- One row per comparison and check of its data: the logs' defects, and what the study itself loses.
{{ config(enabled=adlift._is_needed('log')) }}
{% set step = adlift._log_steps() %}
{% set limits = [] %}
{% for name, check in adlift._thresholds().items() %}{% do limits.append(dict(check, check_name=name)) %}{% endfor %}
{# Anonymous purchases lose no exposed user. #}
{% set fails = "measured.value > limits.fail and (measured.check_name <> 'missing_ids' or measured.subject = 'adlift_impressions')" %}
{% set unreadable = [] %}
{% for study in adlift._studies('log') %}
    {% for finding in adlift._user_attributes(study).findings %}
        {% do unreadable.append(dict(finding, comparison_id=study.arms[0].comparison_id)) %}
    {% endfor %}
{% endfor %}

with periods as (
    select * from {{ ref('adlift', 'adlift_int_log_periods') }}
),

measures as (
    select * from {{ ref('adlift', 'adlift_int_log_measures') }}
),

-- Of those whom the placement reached on the study's days. The ineligible were left out on purpose.
losses as (
    select
        users.comparison_id,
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
    left join {{ ref('adlift', 'adlift_stg_log_attributes') }} as attributes
        on users.comparison_id = attributes.comparison_id and users.user_key = attributes.user_key
    where exposures.is_reached_in_period and coalesce(users.step <> {{ step.not_eligible }}, true)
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
        sum(days.events + days.rows_without_id) as impressions
    from {{ ref('adlift', 'adlift_stg_log_names') }} as names
    inner join periods on names.comparison_id = periods.comparison_id
    inner join {{ ref('adlift', 'adlift_stg_log_days') }} as days on names.log_name = days.log_name and names.event_name = days.event_name
    where names.purpose = 'placement' and days.event_day between periods.first_day and {{ adlift._local_day('periods.ends_at + periods.window_length - 1') }}
    group by names.comparison_id
),

amounts as (
    select
        comparison_id,
        outcome,
        1e0 * sum(conversions) as conversions,
        sum(conversions - conversions_with_amount) as without_amount
    from {{ ref('adlift', 'adlift_int_log_conversions') }}
    group by comparison_id, outcome
),

outcome_users as (
    select distinct
        event_name,
        user_key
    from {{ ref('adlift', 'adlift_stg_log_events') }}
    where log_name = 'outcomes'
),

converters as (
    select
        converters.event_name as outcome,
        count(*) as users,
        avg(case when ids.impressions_rows > 0 then 1 else 0 end) as share_with_ads
    from outcome_users as converters
    inner join {{ ref('adlift', 'adlift_stg_log_ids') }} as ids on converters.user_key = ids.user_key
    group by converters.event_name
),

everyone as (
    select avg(case when impressions_rows > 0 then 1 else 0 end) as share_with_ads
    from {{ ref('adlift', 'adlift_stg_log_ids') }}
),

of_arms as (
    select
        losses.comparison_id,
        'exposed_lost' as check_name,
        cast(null as string) as subject,
        losses.unknown / losses.reached as value,
        concat_ws('',
            'Of the exposed users, ', {{ adlift._percent_text('losses.unknown / losses.reached') }},
            ' were unknown until their first impression, so nobody can be compared with them',
            case
                when user_list.is_doubted
                    then concat_ws('',
                        '. adlift_users is not trusted to vouch for them: it has next to no one who is in no log, as if it were drawn from the logs; ',
                        'if it lists everyone who could have been reached, give it complete: true.'
                    )
                else '; list everyone who could have been reached in adlift_users, or give a longer history of activity.'
            end
        ) as message
    from losses
    cross join {{ ref('adlift', 'adlift_stg_log_user_list') }} as user_list

    union all
    select
        losses.comparison_id,
        'exposed_left_out' as check_name,
        null as subject,
        (losses.earlier + losses.unfinished) / losses.reached as value,
        concat_ws('',
            'Of the exposed users, ', {{ adlift._percent_text('(losses.earlier + losses.unfinished) / losses.reached') }}, ' are left out, ',
            case
                when losses.earlier > losses.unfinished then 'most as exposed before the first day; start the study when the campaign started.'
                else concat_ws('', 'most because their windows have not finished', {{ adlift._log_end_advice('periods') }})
            end
        ) as message
    from losses
    inner join periods on losses.comparison_id = periods.comparison_id

    union all
    select
        comparison_id,
        'exposed_out_of_scope' as check_name,
        null as subject,
        out_of_scope / reached as value,
        concat_ws('',
            'Of the exposed users, ', {{ adlift._percent_text('out_of_scope / reached') }},
            ' are left out, as already in the audience or not having seen on_top_of; the result speaks only of the rest.'
        ) as message
    from losses

    union all
    select
        comparison_id,
        'unmatched_ids' as check_name,
        'adlift_users' as subject,
        unlisted / nullif(1e0 * counted, 0) as value,
        {{ adlift._count_text('unlisted') }} || ' of the exposed users are not in adlift_users; check that it spells ids as the logs do.' as message
    from losses
    where comparison_id in (select attributes.comparison_id from {{ ref('adlift', 'adlift_stg_log_attributes') }} as attributes)

    union all
    select
        costs.comparison_id,
        'missing_costs' as check_name,
        null as subject,
        1 - costs.with_cost / costs.impressions as value,
        concat_ws('',
            'The cost is missing or unreadable for ', {{ adlift._count_text('costs.impressions - costs.with_cost') }},
            ' of the counted impressions, so spend is withheld; fill it in "columns", or give the key "spend".'
        ) as message
    from costs
    inner join periods on costs.comparison_id = periods.comparison_id
    where costs.with_cost > 0 and periods.given_spend is null

    union all
    select
        costs.comparison_id,
        'spend_coverage' as check_name,
        null as subject,
        greatest(0, 1 - costs.impressions / served.impressions) as value,
        concat_ws('',
            'The counted windows hold ', {{ adlift._percent_text('costs.impressions / served.impressions') }},
            ' of the impressions, but all of "spend" is set against them; give only their share of it, or a cost for each impression.'
        ) as message
    from costs
    inner join served on costs.comparison_id = served.comparison_id
    inner join periods on costs.comparison_id = periods.comparison_id
    where periods.given_spend is not null
),

limits as (
    {{ adlift._rows({'check_name': 'string', 'warn': 'double', 'fail': 'double'}, limits) }}
),

measured as (
    select
        comparison_id,
        null as measure,
        check_name,
        subject,
        value,
        message
    from of_arms

    {% for part in ['defects', 'gaps', 'timings'] %}
        union all
        select * from {{ ref('adlift', 'adlift_int_log_' ~ part) }}
    {% endfor %}

    union all
    select
        measures.comparison_id,
        measures.measure,
        'missing_values' as check_name,
        measures.outcome as subject,
        amounts.without_amount / amounts.conversions as value,
        concat_ws('',
            'The value is missing or unreadable for ', {{ adlift._count_text('amounts.without_amount') }}, ' conversions to "', measures.outcome,
            '", so their total is too low; fill it in "columns", with 0 where they were worth nothing.'
        ) as message
    from measures
    inner join amounts on measures.comparison_id = amounts.comparison_id and measures.outcome = amounts.outcome
    where measures.metric = 'value'

    union all
    select
        measures.comparison_id,
        measures.measure,
        'outcomes_only_after_ads' as check_name,
        {{ adlift._measure_name('measures') }} as subject,
        -- With few converters, or where nearly everyone sees some ad, this tells nothing.
        case when converters.users >= 20 and everyone.share_with_ads < 0.9 then converters.share_with_ads end as value,
        concat_ws('',
            'Of the users with the outcome "', measures.outcome, '", ', {{ adlift._percent_text('converters.share_with_ads') }},
            ' saw some ad, as in the conversion file of an ad server; give a log of all conversions, whether or not an ad was seen.'
        ) as message
    from measures
    inner join converters on measures.outcome = converters.outcome
    cross join everyone
)

{{ adlift._rows(adlift._finding_columns(), unreadable) }}

union all

select
    measured.comparison_id,
    measured.measure,
    measured.check_name,
    measured.subject,
    measured.value,
    case when {{ fails }} then limits.fail else coalesce(limits.warn, limits.fail) end as threshold,
    case
        when measured.value is null then 'not_evaluated'
        when {{ fails }} then 'fail'
        when measured.value > limits.warn then 'warn'
        else 'pass'
    end as status,
    measured.message
from measured
inner join limits on measured.check_name = limits.check_name
