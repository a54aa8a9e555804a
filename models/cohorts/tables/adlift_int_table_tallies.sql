-- One row for each table study, arm (0 is the control) and rule (0 is none), counted over all rows.
-- The arrays have a slot for each outcome.
-- depends_on: {{ ref('adlift', 'adlift_stg_comparisons') }}
{% set counts = adlift._array_type('bigint') %}

{{ adlift._rows({
    'study': 'string',
    'arm_number': 'integer',
    'rule': 'integer',
    'units': 'bigint',
    'users': 'bigint',
    'example_exposure': 'string',
    'bad_propensities': 'bigint',
    'bad_clicks': 'bigint',
    'converters': counts,
    'non_flags': counts,
    'blanks': counts,
}, []) }}

{% for study in adlift._table_studies() %}
    {% set source = study.source %}
    union all
    select
        {{ adlift._text(study.name) }} as study,
        adlift_arm as arm_number,
        adlift_rule as rule,
        count(*) as units,
        {{ 'count(distinct adlift_user_id)' if source.item and source.user_id else 'count(*)' }} as users,
        min(case when adlift_arm is null then {{ adlift._as_label(source.exposure) }} end) as example_exposure,
        count(*) filter (where not coalesce({{ source.propensity or 0 }} between 0 and 1, false)) as bad_propensities,
        count(*) filter (where not coalesce({{ source.click or 0 }} in (0, 1), adlift_arm = 0)) as bad_clicks,
        {% for name, condition in {'converters': '<> 0', 'non_flags': 'not in (0, 1)', 'blanks': 'is null'}.items() %}
            {% set tallies = [] %}
            {% for outcome in source.outcomes %}
                {% do tallies.append('count(*) filter (where ' ~ outcome.number ~ ' ' ~ condition ~ ')') %}
            {% endfor %}
            {{ adlift._array(tallies, 'bigint') }} as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ adlift._table_rows(study) }} as table_rows
    group by adlift_arm, adlift_rule
{% endfor %}
