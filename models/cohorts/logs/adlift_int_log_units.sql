-- One row per comparison and sampled chance, in the shape that every sort of study shares.
{{ config(enabled=adlift._is_needed('log')) }}
{% set signals = adlift._log_signals() %}
{% set measure_counts = {} %}
{% for measure in adlift._log_measures() | sort(attribute='measure') %}{% do measure_counts.update({measure.comparison_id: measure.measure}) %}{% endfor %}
{% set studies = [] %}
{% for study in adlift._studies('log') %}
    {% set comparison_id = study.arms[0].comparison_id %}
    {% set outcomes, clicks = [], [] %}
    {% for measure in range(1, measure_counts.get(comparison_id, 0) + 1) %}
        {% do outcomes.append({'sql': 'coalesce(responses.observed_' ~ measure ~ ', 0)'}) %}
        {% do clicks.append({'sql': 'coalesce(clickers.first_click_at <= coalesce(responses.first_at_' ~ measure ~ ', chances.closes_at), false)'}) %}
    {% endfor %}
    {% do studies.append(dict(adlift._log_features(study, signals), comparison_id=comparison_id, outcomes=outcomes, clicks=clicks if study.click else none)) %}
{% endfor %}

with responses as (
    select
        comparison_id,
        {% for measure in range(1, measure_counts.values() | max | default(0) + 1) %}
            max(case when measure = {{ measure }} then observed end) as observed_{{ measure }},
            max(case when measure = {{ measure }} then first_at end) as first_at_{{ measure }},
        {% endfor %}
        unit_id
    from {{ ref('adlift', 'adlift_int_log_responses') }}
    group by comparison_id, unit_id
),

clickers as (
    select
        *,
        true as is_exposed
    from {{ ref('adlift', 'adlift_int_log_reach') }}
    where first_click_at is not null
),

scored_ids as (
    select
        user_key,
        user_id,
        true as stands_for_user
    from {{ ref('adlift', 'adlift_stg_log_ids') }}
    where {{ 'true' if adlift._studies('log') | selectattr('user_scores') | list else 'false' }}
)

select
    chances.comparison_id,
    chances.unit_id,
    {{ adlift._hash(['periods.seed', 'chances.user_key']) }} as cluster_id,
    chances.draw,
    chances.is_exposed,
    chances.is_counted,
    responses.unit_id is not null as is_converter,
    scored_ids.user_id,
    periods.item,
    {% for name, type in {'numbers': 'double', 'labels': 'string', 'segments': 'string', 'outcomes': 'double', 'clicks': 'boolean'}.items() %}
        case
            {% for study in studies if study[name] is not none %}
                when chances.comparison_id = {{ study.comparison_id }} then {{ adlift._array(study[name] | map(attribute='sql'), type) }}
            {% else %}
                when false then {{ adlift._array([], type) }}
            {% endfor %}
        end as {{ name }},
    {% endfor %}
    cast(null as double) as supplied_propensity
from {{ ref('adlift', 'adlift_int_log_sample') }} as chances
inner join {{ ref('adlift', 'adlift_int_log_periods') }} as periods on chances.comparison_id = periods.comparison_id
left join {{ ref('adlift', 'adlift_int_log_histories') }} as histories
    on chances.user_key = histories.user_key and chances.moment = histories.moment
left join {{ ref('adlift', 'adlift_int_log_histories') }} as outcome_histories -- noqa: ST11
    on chances.user_key = outcome_histories.user_key and chances.earliest = outcome_histories.moment
left join {{ ref('adlift', 'adlift_int_log_rivals') }} as rivals
    on chances.comparison_id = rivals.comparison_id and chances.unit_id = rivals.unit_id
left join responses on chances.comparison_id = responses.comparison_id and chances.unit_id = responses.unit_id
left join {{ ref('adlift', 'adlift_stg_log_attributes') }} as attributes
    on chances.comparison_id = attributes.comparison_id and chances.user_key = attributes.user_key
left join clickers -- noqa: ST11
    on chances.comparison_id = clickers.comparison_id and chances.user_key = clickers.user_key and chances.is_exposed = clickers.is_exposed
left join scored_ids on chances.user_key = scored_ids.user_key and chances.stands_for_user = scored_ids.stands_for_user
