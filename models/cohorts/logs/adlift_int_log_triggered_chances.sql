-- One row per comparison and event that could have brought its placement. The chance comes after the
-- event by the lag of an exposed user, drawn by hash.
-- Key: comparison_id, user_key, source_key, occasion, moment.
{{ config(enabled=adlift._is_needed('log'), materialized='adlift_view') }}
{% set key = adlift._hash(['sorts.seed', 'occasions.user_key', 'occasions.ends_at']) %}

with served as (
    select distinct
        names.comparison_id,
        arrivals.source_key,
        arrivals.trigger_day,
        arrivals.category,
        arrivals.is_overtaken or periods.design = 'exposure' as is_overtaken
    from {{ ref('adlift', 'adlift_int_log_arrivals') }} as arrivals
    inner join {{ ref('adlift', 'adlift_stg_log_names') }} as names on arrivals.placement = names.event_name and names.purpose = 'placement'
    inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on names.comparison_id = periods.comparison_id
    where arrivals.time_zero >= periods.starts_at and arrivals.time_zero < periods.chances_until
),

-- Nobody had a chance on a day, or in a category, in which the placement served nothing. A portfolio also
-- spares itself those after a further trigger event, if the placement follows only the last of a visit.
{% for name, column in {'days': 'trigger_day', 'categories': 'category', 'orders': 'is_overtaken'}.items() %}
    {{ name }} as (
        select distinct
            comparison_id,
            source_key,
            {{ column }}
        from served
    ),
{% endfor %}

offers as (
    select
        days.*,
        categories.category
    from days
    inner join categories on days.comparison_id = categories.comparison_id and days.source_key = categories.source_key
),

drawn as (
    select
        offers.comparison_id,
        occasions.*,
        {{ key }} % sorts.exposures as draw_number
    from {{ ref('adlift', 'adlift_int_log_occasions') }} as occasions
    inner join offers
        on occasions.source_key = offers.source_key and occasions.event_day = offers.trigger_day and occasions.category = offers.category
    inner join {{ ref('adlift', 'adlift_int_log_sorts') }} as sorts
        on offers.comparison_id = sorts.comparison_id and offers.source_key = sorts.source_key
    where {{ adlift._uniform(key, 'sort') }} < sorts.control_rate
)

select
    drawn.comparison_id,
    drawn.user_key,
    {% for time in ['earliest', 'moment', 'time_zero'] %}
        drawn.ends_at + (lags.{{ time }} - lags.trigger_at) as {{ time }},
    {% endfor %}
    drawn.source_key,
    drawn.ends_at as trigger_at,
    drawn.ends_at as occasion,
    drawn.category
from drawn
inner join {{ ref('adlift', 'adlift_int_log_exposed_chances') }} as lags
    on drawn.comparison_id = lags.comparison_id and drawn.source_key = lags.source_key and drawn.draw_number = lags.draw_number
left join orders on drawn.comparison_id = orders.comparison_id and drawn.source_key = orders.source_key and orders.is_overtaken
left join {{ ref('adlift', 'adlift_int_log_exposed_chances') }} as own
    on {{ adlift._same_group(['comparison_id', 'user_key', 'source_key'], 'drawn', 'own') }} and drawn.ends_at = own.trigger_at
where own.user_key is null and (orders.is_overtaken or coalesce(drawn.next_at >= drawn.ends_at + (lags.time_zero - lags.trigger_at), true))
