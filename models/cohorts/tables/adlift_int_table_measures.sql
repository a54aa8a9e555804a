-- One row for each comparison and outcome of the table studies.
{% set outcomes = [] %}
{% for study in adlift._table_studies() %}
    {% for outcome in study.source.outcomes %}
        {% do outcomes.append({'study': study.name, 'measure': loop.index, 'outcome': outcome.name, 'is_null_outcome': outcome.is_null}) %}
    {% endfor %}
{% endfor %}

with outcomes as (
    {{ adlift._rows({'study': 'string', 'measure': 'integer', 'outcome': 'string', 'is_null_outcome': 'boolean'}, outcomes) }}
),

tallied as (
    {% set converters = adlift._element('tallies.converters', 'outcomes.measure') %}
    select
        settings.comparison_id,
        outcomes.measure,
        outcomes.outcome,
        outcomes.is_null_outcome,
        coalesce(sum({{ adlift._element('tallies.non_flags', 'outcomes.measure') }}), 0) = 0 as is_flag,
        sum({{ adlift._element('tallies.blanks', 'outcomes.measure') }})
        filter (where tallies.arm_number in (0, settings.arm_number)) as blanks,
        sum({{ converters }}) filter (where tallies.arm_number = settings.arm_number) as exposed_converters,
        sum({{ converters }}) filter (where tallies.arm_number = 0) as control_converters
    from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
    inner join outcomes on settings.study = outcomes.study
    left join {{ ref('adlift', 'adlift_int_table_tallies') }} as tallies
        on settings.study = tallies.study and tallies.rule = 0
    group by settings.comparison_id, outcomes.measure, outcomes.outcome, outcomes.is_null_outcome
)

select
    comparison_id,
    measure,
    outcome,
    is_null_outcome,
    case when is_flag then 'converters' else 'value' end as metric,
    case when is_flag then 'binary' else 'numeric' end as family,
    {{ adlift._information('exposed_converters', 'control_converters') }} as information,
    -- A blank may mean zero or unknown. Either guess could turn the result around.
    case
        when blanks > 0
            then concat_ws(
                '',
                'The outcome "', outcome, '" is missing or unreadable for ', {{ adlift._count_text('blanks') }},
                ' of the users; fill it in "columns" if a blank means zero, or leave them out with "eligible".'
            )
    end as problem
from tallied
