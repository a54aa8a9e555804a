-- One row for each comparison, check and subject. A row without a measure judges the whole arm.
{% set columns = adlift._finding_columns() %}
{% set sources = [adlift._from_cohorts('findings', columns | list)] %}
{% for check in ['giveaways', 'overlap', 'effective_size', 'events', 'null_outcomes', 'balance']
    + (['unreachable', 'lasting_controls', 'prior_outcome'] if adlift._is_needed('log') else []) %}
    {% do sources.append(ref('adlift', 'adlift_int_check_' ~ check)) %}
{% endfor %}
{% if adlift._is_needed(keys=['click']) %}
    {% do sources.append(ref('adlift', 'adlift_int_click_findings')) %}
{% endif %}

{% for source in sources %}
    {{ 'union all' if not loop.first }}
    select
        {% for name, type in columns.items() if name != 'message' %}
            cast(checks.{{ name }} as {{ type }}) as {{ name }},
        {% endfor %}
        case when checks.status <> 'pass' or checks.check_name in {{ adlift._checks_that('informs') }} then checks.message end as message
    from {{ source }} as checks
{% endfor %}
