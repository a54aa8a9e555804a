-- One row for each comparison with clicks and check of them. None fails a study: its lift does not
-- rest on the five groups.
{{ config(enabled=adlift._is_needed(keys=['click'])) }}
{% set false_alarm_rate = 0.01 %}

with click_measures as (
    select measures.*
    from {{ ref('adlift', 'adlift_int_measures') }} as measures
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
        on measures.comparison_id = comparisons.comparison_id
    where comparisons.has_clicks and comparisons.problem is null and not measures.is_null_outcome
),

clickers as (
    {% set clicked = adlift._element('clicks', 1) %}
    select
        comparison_id,
        count(*) filter (where is_exposed and {{ clicked }}) as exposed_clickers,
        count(*) filter (where not is_exposed and {{ clicked }}) as unexposed_clickers
    from {{ ref('adlift', 'adlift_int_units') }}
    where clicks is not null
    group by comparison_id
),

-- Of the five shares, only D and E can come out below zero.
shares as (
    {% for check_name, share in {'negative_effect': 'share_d', 'effect_without_click': 'share_e'}.items() %}
        {{ 'union all' if not loop.first }}
        select
            comparison_id,
            measure,
            item,
            '{{ check_name }}' as check_name,
            {{ share }} as estimate,
            {{ adlift._normal_p_value('(' ~ share ~ ' / nullif(' ~ share ~ '_se, 0))') }} as p_value,
            count(*) over (partition by comparison_id, measure) as items,
            least(exposed_rows, control_effective_size) >= {{ adlift._item_limits().users }} as can_judge
        from {{ ref('adlift', 'adlift_int_click_strata') }}
    {% endfor %}
)

select
    comparison_id,
    cast(null as integer) as measure,
    'unexposed_clicks' as check_name,
    cast(null as string) as subject,
    cast(unexposed_clickers as double) as value,
    0e0 as threshold,
    case when unexposed_clickers > 0 then 'warn' else 'pass' end as status,
    concat_ws(
        '',
        'At least ', {{ adlift._count_text('unexposed_clickers') }}, ' of the unexposed users have a click, which needs an exposure; ',
        'their clicks are ignored, so check whether the exposure column misses impressions.'
    ) as message
from clickers

union all

select
    comparison_id,
    null as measure,
    'no_clicks' as check_name,
    null as subject,
    exposed_clickers as value,
    1 as threshold,
    case when exposed_clickers = 0 then 'warn' else 'pass' end as status,
    'No exposed user has a click, so there are no click groups to tell apart; check the column that "click" names.' as message
from clickers

union all

select
    shares.comparison_id,
    shares.measure,
    shares.check_name,
    concat_ws(', ', click_measures.outcome, shares.item) as subject,
    shares.estimate as value,
    0 as threshold,
    case
        when shares.can_judge is not true or shares.p_value is null then 'not_evaluated'
        when shares.estimate < 0 and shares.p_value * shares.items < {{ false_alarm_rate }} then 'warn'
        else 'pass'
    end as status,
    concat_ws(
        '',
        'The data contradict the five click groups: the ad', coalesce(' for "' || shares.item || '"', ''),
        case
            when shares.check_name = 'negative_effect'
                then concat_ws('', ' lowers "', click_measures.outcome, '", so it puts some users off; read persuaded_max_if_put_off')
            else
                concat_ws(
                    '',
                    ' adds more to "', click_measures.outcome, '" than all its post-click conversions, ',
                    'so it also works without a click; read persuaded_min and persuaded_max'
                )
        end,
        ' in adlift_click_strata, not the free-rider share.'
    ) as message
from shares
inner join click_measures on shares.comparison_id = click_measures.comparison_id and shares.measure = click_measures.measure

union all

select
    comparison_id,
    min(measure) as measure,
    'click_groups' as check_name,
    outcome as subject,
    null as value,
    null as threshold,
    'not_evaluated' as status,
    concat_ws('', 'Click groups need an outcome of 0 or 1, which "', outcome, '" is not; add such a flag in "columns".') as message
from click_measures
group by comparison_id, outcome
having count(*) filter (where metric = 'converters') = 0
