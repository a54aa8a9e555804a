-- One row per comparison and user of adlift_users, for the studies that take something from it.
-- depends_on: {{ ref('adlift', 'adlift_stg_log_ids') }}
{{ config(enabled=adlift._is_needed('log')) }}

{{ adlift._rows({
    'comparison_id': 'integer',
    'user_key': 'bigint',
    'is_eligible': 'boolean',
    'numbers': adlift._array_type('double'),
    'labels': adlift._array_type('string'),
    'segments': adlift._array_type('string'),
}, []) }}

{% for study in adlift._studies('log') %}
    {% set users = adlift._user_attributes(study) %}
    {% if users.input %}
        union all
        select
            {{ study.arms[0].comparison_id }} as comparison_id,
            {{ adlift._hash([users.user_id]) }} as user_key,
            {{ 'true' if study.eligible is none else 'adlift_eligible' }} as is_eligible,
            {{ adlift._array(users.numbers | map(attribute='sql'), 'double') }} as numbers,
            {{ adlift._array(users.labels | map(attribute='sql'), 'string') }} as labels,
            {{ adlift._array(users.segments | map(attribute='sql'), 'string') }} as segments
        from {{ users.input.sql }} as input
        -- A repeated id stops the study, and must not multiply its rows on the way there.
        where {{ adlift._hash([users.user_id]) }} in (select user_key from {{ ref('adlift', 'adlift_stg_log_ids') }} where users_rows = 1)
    {% endif %}
{% endfor %}
